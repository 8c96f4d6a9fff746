#Requires -Version 7.4
<#
.SYNOPSIS
Lets `maester-conform certify` drive Maester 3. It disables Maester's connection probes, so it never contacts a tenant.

.EXAMPLE
maester-conform certify -- pwsh -NoProfile -File maester.ps1 -ModulePath ./powershell/Maester.psd1
#>
param(
    # The path of Maester's manifest or module directory. Defaults to the installed module.
    [string] $ModulePath
)

# Under `pwsh -File` a script variable is global and Maester inherits it, so only functions set $ErrorActionPreference.
$ProgressPreference = 'SilentlyContinue'
$utf8 = [Text.UTF8Encoding]::new($false)
$requestReader = [IO.StreamReader]::new([Console]::OpenStandardInput(), $utf8)
$replyWriter = [IO.StreamWriter]::new([Console]::OpenStandardOutput(), $utf8)
# Reserve stdout for the protocol: redirect the module's console output to stderr.
[Console]::SetOut([Console]::Error)

function Import-Maester {
    $ErrorActionPreference = 'Stop'
    $module = if ($ModulePath) { Import-Module $ModulePath -PassThru } else { Import-Module Maester -MinimumVersion 3.0 -PassThru }
    $module | Where-Object { $_.ExportedCommands.ContainsKey('Invoke-Maester') } | Select-Object -Last 1
}

function Test-MaesterFunction([string] $Name) {
    & $maester { param([string] $Name) Test-Path "Function:$Name" } $Name
}

# Maester probes each service that a test needs before it applies Environment.Services, and the probe of Azure sends a
# request with any saved sign-in.
function Disable-ConnectionProbe {
    if (-not (Test-MaesterFunction Test-MtConnection)) { throw 'The module has no Test-MtConnection, so its connection probes cannot be disabled.' }
    & $maester { function script:Test-MtConnection { $false } }
}

# Replaces Maester's cached step catalog with $Catalog, which is written to $Directory in Maester's format.
function Set-StepCatalog([hashtable] $Catalog, [string] $Directory) {
    $null = New-Item -ItemType Directory $Directory
    foreach ($group in $Catalog.Steps | Group-Object { $_.Id.Split('.')[0] }) {
        if ($group.Name -notmatch '^[a-z0-9-]+$') { throw 'A step ID must start with a product key.' }
        [IO.File]::WriteAllText("$Directory/$($group.Name).json", (ConvertTo-Json @{ Product = $group.Name; Steps = @($group.Group) } -Depth 10))
    }
    [IO.File]::WriteAllText("$Directory/goals.json", (ConvertTo-Json @{ Goals = @($Catalog.Goals) } -Depth 10))
    & $maester { param([string] $Path) $script:__MtStepCatalog = Get-MtStepCatalog -Path $Path } $Directory
}

function Invoke-Merge([Text.Json.JsonElement] $Request, [string] $Directory) {
    $index = 0
    $paths = foreach ($part in $Request.GetProperty('parts').EnumerateArray()) {
        $path = Join-Path $Directory ('TestResults-{0:000}.json' -f ++$index)
        [IO.File]::WriteAllText($path, $part.GetRawText())
        $path
    }
    try {
        @{ result = Merge-MtMaesterResult -Path $paths -SameRun -ErrorAction Continue }
    } catch {
        # Maester rejects incompatible parts with a throw statement. Any other exception is a crash.
        if (-not $_.Exception.WasThrownFromThrowStatement) { throw }
        @{ refused = $_.Exception.Message }
    }
}

function Invoke-Xml([pscustomobject] $Request, [string] $Directory) {
    $path = Join-Path $Directory 'results.xml'
    $returnValues = @{}
    foreach ($entry in $Request.returned.PSObject.Properties) { $returnValues[$entry.Name] = [string] $entry.Value }
    # Export-MtTestResultXml is private to the module, and reads test return values from the module's session state.
    $null = & $maester {
        param([pscustomobject] $Request, [hashtable] $ReturnValues, [string] $Path)
        $__MtSession.NativeReturnValue = $ReturnValues
        Export-MtTestResultXml -MaesterResults $Request.result -Path $Path -Format $Request.format -ErrorsAsFailures:$Request.errorsAsFailures
    } $Request $returnValues $path
    @{ xml = [IO.File]::ReadAllText($path) }
}

function Format-Constant([string[]] $Values) {
    $items = $Values | ForEach-Object { "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($_) + "'" }
    if ($Values.Count -gt 1) { "($($items -join ', '))" } else { $items }
}

function Format-TestFile([hashtable] $Test, [string] $FunctionName) {
    $attributeNames = 'Id', 'Title', 'Product', 'RelatedProduct', 'Feature', 'Area', 'Severity', 'Tag', 'Service', 'License',
    'Platform', 'TenantType', 'Cloud', 'Lifecycle', 'Step'
    $attributes = @($attributeNames | Where-Object { $Test[$_] } | ForEach-Object { "$_ = $(Format-Constant $Test[$_])" })
    if ($Test.LongRunning) { $attributes += 'LongRunning' }
    if ($Test.Family) { $attributes += "InstanceSource = 'Get-$FunctionName'" }
    $parameters = @(foreach ($parameter in $Test.Parameters) {
            if ($parameter.Name -notmatch '^\w+$') { throw 'A parameter name must contain only letters, digits and underscores.' }
            if ($parameter.Type -eq 'int') {
                "[ValidateRange($([int] $parameter.Minimum), $([int] $parameter.Maximum))] [int] `$$($parameter.Name) = $([int] $parameter.Minimum)"
            } else { "[string] `$$($parameter.Name) = 'any'" }
        })
    if ($Test.Family) {
        $parameters += '$Instance'
        "function Get-$FunctionName { [pscustomobject] @{ Id = 'a' } }"
    }
    "function Test-$FunctionName {"
    "    [MaesterTest($($attributes -join ', '))]"
    '    [CmdletBinding()]'
    "    param($($parameters -join ', '))"
    '    $true'
    if ($Test.Problem -ne 'LoadFailed') { '}' }
}

# Writes each test to a separate directory, so that it has its own suite.json.
function Write-Test([hashtable] $Test, [string] $Directory, [string] $Name) {
    $testDirectory = (New-Item -ItemType Directory (Join-Path $Directory $Name)).FullName
    $suite = @{ Id = $Test.Suite }
    if ($Test.Problem -eq 'RequiresNewerMaester') { $suite.RequiresMaester = '999.0.0' }
    [IO.File]::WriteAllText("$testDirectory/suite.json", (ConvertTo-Json $suite))
    [IO.File]::WriteAllLines("$testDirectory/Test.$($Test.Id).ps1", [string[]] (Format-TestFile $Test $Name))
    if ($Test.Problem -ne 'InvalidMetadata') { [IO.File]::WriteAllText("$testDirectory/Test.$($Test.Id).md", "A staged test.`n") }
}

function Invoke-Plan([hashtable] $Request, [string] $Directory) {
    $context = $Request.context
    if (-not $Request.tests) { return @{ skipped = 'Maester writes no result for a run without tests' } }
    if ($Request.tests | Where-Object { $_.Pack }) { return @{ skipped = 'tests from a pack require the pack to be installed' } }
    if ($Request.tests | Where-Object { $_.Format -eq 'Pester' -or $_.Id -notmatch '^[\w.-]+$' }) {
        return @{ skipped = 'the adapter creates only native tests whose ID has no special characters' }
    }
    if ($context.Platform -ne $platform) { return @{ skipped = 'Maester cannot override the platform' } }
    $index = 0
    foreach ($test in $Request.tests) {
        Write-Test $test $Directory "Staged$((++$index))"
        if ($test.Problem -eq 'DuplicateId') { Write-Test $test $Directory "Duplicate$index" }
    }

    # Without a connection, a context value is unknown unless the Environment section overrides it.
    $config = $Request.config
    if (-not $config.Environment) { $config.Environment = @{} }
    $config.Environment.Services = $context.Services
    foreach ($contextKey in 'TenantType', 'Cloud') {
        if ($context[$contextKey] -ne 'Unknown') { $config.Environment[$contextKey] = $context[$contextKey] }
    }
    if ($context.Licenses.State -eq 'Known') { $config.Environment.Licenses = @($context.Licenses.ServicePlanNames) }
    $configPath = Join-Path $Directory 'staged-config.json'
    [IO.File]::WriteAllText($configPath, (ConvertTo-Json $config -Depth 10))

    $plan = Invoke-Maester -Path $Directory -Config $configPath -DryRun -PassThru -SkipBuiltIn -SkipPack -SkipGraphConnect `
        -SkipVersionCheck -DisableTelemetry -NonInteractive -NoLogo -OutputJsonFile (Join-Path $Directory 'plan.json') `
        -ErrorAction Continue -ErrorVariable planErrors
    if (-not $plan) { throw "Invoke-Maester returned no result. $($planErrors | Select-Object -Last 1)" }
    if ($plan.TenantContext.Licenses.State -ne $context.Licenses.State) { return @{ skipped = 'Maester cannot override the licenses with these values' } }
    @{ rows = @($plan.Tests | Select-Object Id, Result, ReasonCode) }
}

function Invoke-Request([string] $Line, [Text.Json.JsonElement] $Request) {
    $ErrorActionPreference = 'Stop'
    $operation = $Request.GetProperty('op').GetString()
    if ($operation -eq 'hello') {
        $schemaVersion = if (Test-MaesterFunction Get-MtStepCatalog) { '2.2' } else { '2.1' }
        return @{ name = $maester.Name; version = "$($maester.Version)"; ops = 'merge', 'xml', 'plan'; platform = $platform; schemaVersion = $schemaVersion }
    }
    $directory = [IO.Directory]::CreateTempSubdirectory('maester-adapter-').FullName
    Push-Location $directory
    try {
        foreach ($member in $Request.EnumerateObject().Where({ $_.Name -eq 'stepCatalog' })) {
            Set-StepCatalog (ConvertFrom-Json $member.Value.GetRawText() -AsHashtable) (Join-Path $directory 'steps')
        }
        switch ($operation) {
            merge { Invoke-Merge $Request $directory }
            xml { Invoke-Xml (ConvertFrom-Json $Line) $directory }
            plan { Invoke-Plan (ConvertFrom-Json $Line -AsHashtable) $directory }
            default { throw "Unknown op $operation; expected hello, merge, xml or plan." }
        }
    } finally {
        & $maester { $script:__MtStepCatalog = $null }
        Pop-Location
        [IO.Directory]::Delete($directory, $true)
    }
}

$platform = if ($IsWindows) { 'Windows' } elseif ($IsMacOS) { 'MacOS' } else { 'Linux' }
$maester = Import-Maester 3>$null 6>$null
if (-not $maester) { throw "$ModulePath does not export Invoke-Maester." }
Disable-ConnectionProbe
# Even with -SkipBuiltIn, a run reads the built-in catalog. In a source checkout, the first read parses every test.
$null = & $maester { Get-MtTestCatalog } 3>$null 6>$null

while ($null -ne ($line = $requestReader.ReadLine())) {
    $document = [Text.Json.JsonDocument]::Parse($line)
    $reply = try { Invoke-Request $line $document.RootElement 3>$null 6>$null } catch { @{ error = $_.Exception.Message } }
    $reply.id = $document.RootElement.GetProperty('id').GetInt64()
    $document.Dispose()
    $replyWriter.Write((ConvertTo-Json $reply -Depth 12 -Compress) + "`n")
    $replyWriter.Flush()
}
