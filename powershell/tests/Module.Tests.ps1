# Tests the installed module in the working directory. packaging/Test-Module.ps1 runs this script.
param($Filter = '*')

$ErrorActionPreference = 'Stop'
$failureCount = 0

function Test-Case($Name, $Body) {
    if ($Name -notlike $Filter) { return }
    try {
        & $Body
        "ok: $Name"
    } catch {
        $script:failureCount++
        "FAILED: $Name`n$_`n$($_.ScriptStackTrace)"
    }
}

function Assert-Equal($Actual, $Expected) {
    if ("$Actual" -cne "$Expected") { throw "got '$Actual'; expected '$Expected'" }
}

function Assert-Match($Actual, $Pattern) {
    if ("$Actual" -notmatch $Pattern) { throw "got '$Actual'; expected a match for '$Pattern'" }
}

function Get-ThrownError($Body) {
    try { $null = & $Body } catch { return $_ }
    throw 'expected a terminating error'
}

function Get-FailingFinding($Report) { $Report.Findings | Where-Object Fails }

$moduleDirectory = (Get-Module MaesterConform -ListAvailable).ModuleBase
$executable = "$moduleDirectory/bin/maester-conform"
# This also shows that the installation has kept the execute permission.
$null = & $executable export fixtures .
Copy-Item examples/run.json new.json
Copy-Item examples/maester-2.2.json old.json
(Get-Content new.json -Raw) -replace '^([^[]*"FailedCount": )1', '${1}2' | Set-Content bad.json

Test-Case 'the package has the Windows executable, the licenses and the version of the executable' {
    Assert-Equal (Get-Content "$moduleDirectory/bin/maester-conform.exe" -AsByteStream -TotalCount 2) '77 90'
    Assert-Match (Get-ChildItem "$moduleDirectory/licenses").Name valijson
    Assert-Equal "maester-conform $((Get-Module MaesterConform -ListAvailable).Version)" (& $executable --version)
}

Test-Case 'a report has the verdict and the findings of the JSON report' {
    Assert-Equal (Test-MaesterResult new.json -ThrowOnFailure).Verdict pass
    $report = Test-MaesterResult -Path bad.json
    Assert-Equal $report.Verdict fail
    Assert-Equal $report.Findings.Message (& $executable check bad.json --format json | ConvertFrom-Json).findings.message
    Assert-Match ($report | Out-String -Width 200) 'fail +checked 1 file[^$]*bad.json:2:\d+: error: FailedCount is 2'
    Assert-Match ($report.Findings | Out-String -Width 200) 'Severity +Rule +Location +Message[^$]*error +counter +bad.json:2:'
}

Test-Case 'the members of a report and of its findings are in Pascal case' {
    $report = Test-MaesterResult bad.json -WriteBaseline accepted.json
    Assert-Equal (@($report.PSObject.Properties.Name -cmatch '^[a-z]').Count) 0
    foreach ($finding in (Test-MaesterResult bad.json).Findings[0], $report.Accepted[0]) {
        Assert-Equal $finding.PSTypeNames[0] MaesterConform.Finding
        Assert-Equal (@($finding.PSObject.Properties.Name -cmatch '^[A-Z]').Count) @($finding.PSObject.Properties).Count
    }
}

Test-Case 'ThrowOnFailure stops the calling script for fail and unjudged' {
    Assert-Equal (Get-ThrownError { Test-MaesterResult bad.json -ThrowOnFailure }).TargetObject.Verdict fail
    Assert-Equal (Get-ThrownError { Test-MaesterResult absent.json -ThrowOnFailure }).TargetObject.Verdict unjudged
    Set-Content gate.ps1 'Test-MaesterResult bad.json -ThrowOnFailure; exit 0'
    $null = & "$PSHOME/pwsh" -NoProfile -File gate.ps1 2>&1
    Assert-Equal $LASTEXITCODE 1
}

Test-Case 'invalid options and an empty pipeline are terminating errors' {
    Assert-Match (Get-ThrownError { Test-MaesterResult new.json -Report @{ htm = 'r.html' } }) 'did you mean html'
    Assert-Match (Get-ThrownError { Test-MaesterResult new.json -Report @{ html = 'old.json' } }) 'old\.json'
    Assert-Match (Get-ThrownError { @() | Test-MaesterResult }) 'no result'
}

Test-Case 'result objects are serialized as Maester does' {
    $result = Get-Content new.json -Raw | ConvertFrom-Json
    Assert-Equal ($result | Test-MaesterResult -Strict).Verdict pass
    Assert-Equal (Get-Content new.json -Raw | ConvertFrom-Json -AsHashtable | Test-MaesterResult -Strict).Verdict pass
    Assert-Equal (Get-Content examples/tenants.json -Raw | ConvertFrom-Json | Test-MaesterResult -Strict).Verdict pass
    $result.Tests.Where({ $_.Result -eq 'Error' })[0].ErrorRecord = @(Get-ThrownError { Get-Item absent })
    $wrongResult = Get-Content bad.json -Raw | ConvertFrom-Json
    Assert-Equal ($result, $wrongResult | Test-MaesterResult).Verdict 'pass fail'
    Assert-Match (Get-ThrownError { $result, $wrongResult | Test-MaesterResult -Report @{ json = 'r.json' } }) 'single report'
}

Test-Case 'paths reach the executable unchanged' {
    $null = New-Item names -ItemType Directory
    $names = '-dash.json', 'a "b" $(c).json', "$([char] 0xe9)$([char] 0x65e5) [1].json", 'd\"e.json'
    foreach ($name in $names[0..2]) { [IO.File]::Copy("$PWD/bad.json", "$PWD/names/$name") }
    Push-Location names
    try {
        Assert-Equal (Test-MaesterResult $names[0..2]).Judged.File "./$($names[0..2])"
        Assert-Equal (Get-ChildItem | Test-MaesterResult).Judged.Count 3
        Assert-Equal (Test-MaesterResult *.json).Judged.Count 3
    } finally { Pop-Location }
    $null = New-PSDrive Results FileSystem "$PWD/names" -Scope Global
    Assert-Equal (Test-MaesterResult Results:/-dash.json).Judged.Count 1
    $arguments = $names + 'trailing\', '\\"', "two`nlines`n"
    $null = Test-MaesterReader new.json -Command (@('sh', '-c', 'shift; printf "%s|" "$@" | tee arguments', 'sh', '{input}') + $arguments)
    Assert-Equal (Get-Content arguments -Raw) "$($arguments -join '|')|"
}

Test-Case 'text from a file cannot control the terminal or the CI log' {
    $finding = [pscustomobject]@{ PSTypeName = 'MaesterConform.Finding'; File = '::a'; Line = 1; Column = 1; Message = "`e[2J##vso[b]" }
    Assert-Match ($finding | Out-String -Width 200) '\\u003a:a:1:1 +\\u001b\[2J\\u0023#vso'
}

Test-Case 'reports and baselines are written' {
    $null = Test-MaesterResult bad.json -WriteBaseline baseline.json -Report @{ HTML = 'report.html' }
    Assert-Match (Get-Content report.html -Raw) 'FailedCount is 2'
    $report = Test-MaesterResult bad.json -Baseline baseline.json -Strict:$false
    Assert-Equal ($report.Verdict, $report.Accepted.Rule) 'pass counter'
}

Test-Case 'a schema change has its witness as JSON text, whatever its keys are' {
    Set-Content a.json '{"type": "object", "required": ["", "a", "A"], "properties": {"a": {"type": "string"}}}'
    Set-Content b.json '{"type": "object", "required": ["", "a", "A"], "properties": {"a": {"type": "integer"}}}'
    $witness = (Get-FailingFinding (Compare-MaesterSchema a.json b.json)).Witness | ConvertFrom-Json -AsHashtable
    Assert-Equal ($witness.Count, $witness['a'].GetType().Name) '3 Int64'
    Assert-Equal (Compare-MaesterSchema a.json a.json -Direction both).Verdict pass
}

Test-Case 'a shape is compared with its snapshot' {
    $null = Compare-MaesterShape new.json -WriteSnapshot shape.json -ThrowOnFailure
    (Get-Content new.json -Raw) -replace '"HelpUrl"', '"Link"' | Set-Content renamed.json
    Assert-Match (Get-FailingFinding (Compare-MaesterShape shape.json renamed.json)).Message HelpUrl
}

Test-Case 'a reader can be a script block, whose objects are compared in full' {
    $report = Test-MaesterReader examples/pester-only.json {
        [pscustomobject]@{ Values = 1, 2, 3, 4, 5, (Get-Content $args[0] -Raw | ConvertFrom-Json).SchemaVersion }
    }
    Assert-Match (Get-FailingFinding $report).Message 'because of SchemaVersion'
}

Test-Case 'an adapted reader script is confirmed against the old one' {
    $template = 'param($In, $Out) (Get-Content $In -Raw | ConvertFrom-Json).Tests.Where({{ {0} }}).Id >$Out'
    Set-Content 'old reader.ps1' ($template -f '$_.Tag -contains "Teams"')
    Set-Content new.ps1 ($template -f '$_.Product -eq "teams"')
    $options = @{ Path = 'new.json'; Before = 'old.json'; WritesFile = $true; BeforeScriptPath = 'old reader.ps1' }
    Assert-Equal (Get-FailingFinding (Test-MaesterReader @options -ScriptPath new.ps1)).Rule ''
    Assert-Equal (Get-FailingFinding (Test-MaesterReader @options -ScriptPath 'old reader.ps1')).Rule command-drifts
}

Test-Case 'filters and built-in readers need no script' {
    Assert-Equal (Test-MaesterReader new.json -Before old.json -Filter Tag=Teams).Verdict fail
    Assert-Equal (Test-MaesterReader new.json -Before old.json -Filter Tag=Teams -Now Product=teams).Verdict pass
}

Test-Case 'a producer is tested through its adapter or through the built-in one' {
    $report = Test-MaesterProducer -Command $executable, reference, serve -Only xml -Seed 7
    Assert-Equal ($report.Verdict, $report.Certification.Seed) 'pass 7'
    $report = Test-MaesterProducer stand_in.psm1 -Replay (Get-ChildItem certify/*.json)
    Assert-Equal $report.Certification.Producer stand_in
}

Test-Case 'every cmdlet has an approved verb, examples, and help for each parameter' {
    $commands = Get-Command -Module MaesterConform
    Assert-Equal $commands.Count 5
    foreach ($command in $commands) {
        Assert-Equal (Get-Verb $command.Verb).Verb $command.Verb
        $help = Get-Help $command.Name -Full
        Assert-Match $help.Examples.Example[0].Code $command.Name
        foreach ($parameter in $help.Parameters.Parameter) { Assert-Match $parameter.Description.Text '\w' }
    }
}

Test-Case 'the module uses no syntax that Windows PowerShell 5.1 lacks' {
    foreach ($file in Get-ChildItem $moduleDirectory -Recurse -Include *.ps1, *.psm1, *.psd1) {
        $tokens = $null
        $null = [Management.Automation.Language.Parser]::ParseFile($file, [ref] $tokens, [ref] $null)
        Assert-Equal ($tokens.Kind -match '^(Question.*|AndAnd|OrOr|Clean)$') ''
        # Windows PowerShell reads a file without a byte order mark in the ANSI code page.
        Assert-Equal ((Get-Content $file -Raw) -match '[^\x00-\x7f]') $false
    }
}

exit $failureCount
