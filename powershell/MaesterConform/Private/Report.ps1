# Converts the executable's JSON report to objects.

# Capitalizes each key that is indented by Indent spaces. Renaming the members of parsed objects takes five times as long.
function ConvertTo-PascalCaseKey {
    [OutputType([string])]
    param([string] $Json, [int] $Indent)
    [string] $prefix = "`n".PadRight($Indent + 1) + '"'
    foreach ($letter in 'abcdefghijklmnopqrstuvwxyz'.ToCharArray()) {
        $Json = $Json.Replace("$prefix$letter", "$prefix$letter".ToUpperInvariant())
    }
    $Json
}

function ConvertFrom-ReportJson {
    [OutputType('MaesterConform.Report')]
    param([string] $Json)
    # A witness, which is on one line, stays JSON text: ConvertFrom-Json rejects an empty key, and keys that differ only
    # in case.
    if ($Json.Contains('"witness": ')) {
        $Json = [regex]::Replace($Json, '(?m)(?<=^ +"witness": ).*?(?=,?$)', {
                param([Text.RegularExpressions.Match] $Match)
                ConvertTo-Json $Match.Value
            })
    }
    # Every second part is a non-empty list of findings.
    [string[]] $parts = $Json -csplit '(?s)(\n  "(?:findings|accepted)": \[\n.*?\n  \])'
    for ([int] $index = 1; $index -lt $parts.Length; $index += 2) {
        $parts[$index] = ConvertTo-PascalCaseKey $parts[$index] 6
    }
    [psobject] $report = ConvertFrom-Json (ConvertTo-PascalCaseKey (-join $parts) 2)
    $report.PSTypeNames.Insert(0, 'MaesterConform.Report')
    foreach ($finding in $report.Findings + $report.Accepted) { $finding.PSTypeNames.Insert(0, 'MaesterConform.Finding') }
    $report
}

# Escapes control characters and the workflow commands of CI systems, as the text report does.
function ConvertTo-LogText {
    [OutputType([string])]
    param([string] $Text)
    [regex]::Replace($Text, '[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|([:#])(?=\1)', {
            param([Text.RegularExpressions.Match] $Match)
            '\u{0:x4}' -f [int] $Match.Value[0]
        })
}

function Format-FindingLocation {
    [OutputType([string])]
    param([psobject] $Finding)
    ConvertTo-LogText (($Finding.File, $Finding.Line, $Finding.Column -ne $null) -join ':')
}

# Returns the summary, followed by one line for each of the first ten errors, warnings and failing notes.
function Format-ReportSummary {
    [OutputType([string])]
    param([psobject] $Report)
    [psobject[]] $findings = @($Report.Findings.Where({ $_.Fails -or $_.Severity -ne 'note' }))
    @(
        ConvertTo-LogText $Report.Summary
        foreach ($finding in $findings.Where({ $true }, 'First', 10)) {
            [string[]] $fields = (Format-FindingLocation $finding), $finding.Severity, (ConvertTo-LogText $finding.Message)
            "$($fields -ne '' -join ': ') [$($finding.Rule)]"
        }
        if ($findings.Count -gt 10) { "and $($findings.Count - 10) more in the Findings property" }
    ) -join [Environment]::NewLine
}

# Runs Command and writes its report to the pipeline. Errors are attributed to Cmdlet.
function Invoke-ReportCommand {
    [OutputType('MaesterConform.Report')]
    param(
        [Management.Automation.PSCmdlet] $Cmdlet,
        [string] $Command,
        [string[]] $Argument,
        [string] $InputText,
        [bool] $ThrowOnFailure
    )
    [hashtable] $run = Invoke-Executable -Argument (@($Command, '--format=json') + $Argument) -InputText $InputText
    [string] $diagnostics = $run.Stderr.Trim()
    # A report that could not be written to a file leaves exit code 2 beside a complete report on stdout.
    [psobject] $report = if ($run.Stdout) { ConvertFrom-ReportJson $run.Stdout }
    if ($null -eq $report -or $run.ExitCode -ne @{ pass = 0; fail = 1; unjudged = 2 }[$report.Verdict]) {
        [string] $message = if ($diagnostics) { $diagnostics } else { "maester-conform exited with code $($run.ExitCode)" }
        throw [Management.Automation.ErrorRecord]::new(
            [InvalidOperationException]::new($message), 'MaesterConform.CommandError', 'InvalidArgument', $Command)
    }
    if ($diagnostics) { $Cmdlet.WriteWarning($diagnostics) }
    $report
    if ($ThrowOnFailure -and $report.Verdict -ne 'pass') {
        # Unlike ThrowTerminatingError, throw also stops the calling script, so that its CI step fails.
        throw [Management.Automation.ErrorRecord]::new(
            [IO.InvalidDataException]::new("$($report.Verdict): $(Format-ReportSummary $report)"),
            'MaesterConform.Failure', 'InvalidResult', $report)
    }
}
