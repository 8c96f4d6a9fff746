# A fake Maester 3 module for testing maester.ps1. It exports Maester's commands and parses the staged files as Maester
# would, but gets its results from the reference model, so any information that staging loses violates a law.
using namespace System.Management.Automation.Language

$__MtSession = @{}
$startInfo = [Diagnostics.ProcessStartInfo]::new($env:PROGRAM, 'reference serve')
$startInfo.RedirectStandardInput = $startInfo.RedirectStandardOutput = $true
$referenceProcess = [Diagnostics.Process]::Start($startInfo)

function Request-Reference([hashtable] $Request) {
    Write-Host 'Maester talks a lot.'
    Write-Warning 'It warns, too.'
    Write-Error 'It continues after this error.'
    if ($script:__MtStepCatalog) { $Request.stepCatalog = $script:__MtStepCatalog }
    $referenceProcess.StandardInput.WriteLine((ConvertTo-Json $Request -Depth 12 -Compress))
    ConvertFrom-Json $referenceProcess.StandardOutput.ReadLine()
}

function Test-MtConnection([string] $Service) { throw "The probe of $Service would connect." }

function Get-MtTestCatalog { $script:isCatalogLoaded = $true }

function Get-MtStepCatalog([string] $Path) {
    $steps = foreach ($file in Get-ChildItem $Path -Exclude goals.json) {
        $content = Get-Content -Raw $file | ConvertFrom-Json
        if ($content.Product -cne $file.BaseName -or $content.Steps -isnot [array]) { throw "$($file.Name) is not a step file." }
        $content.Steps
    }
    @{ Steps = @($steps); Goals = @((Get-Content -Raw "$Path/goals.json" | ConvertFrom-Json).Goals) }
}

function Merge-MtMaesterResult([string[]] $Path, [Parameter(Mandatory)] [switch] $SameRun) {
    $parts = @($Path | ForEach-Object { Get-Content -Raw $_ | ConvertFrom-Json })
    if ($parts.Steps.Id | Where-Object { $_ -and $_ -notin $script:__MtStepCatalog.Steps.Id }) { throw 'The catalog lacks a step of a part.' }
    $reply = Request-Reference @{ op = 'merge'; parts = $parts }
    if ($reply.refused) { throw $reply.refused }
    $reply.result
}

function Export-MtTestResultXml($MaesterResults, $Path, $Format, [switch] $ErrorsAsFailures) {
    $returnValues = @{}
    foreach ($id in $__MtSession.NativeReturnValue.Keys) { $returnValues[$id] = $__MtSession.NativeReturnValue[$id] -eq 'True' }
    $request = @{ op = 'xml'; result = $MaesterResults; format = $Format; errorsAsFailures = [bool] $ErrorsAsFailures; returned = $returnValues }
    Set-Content $Path (Request-Reference $request).xml
}

function Read-Test([IO.FileInfo] $File) {
    $parseErrors = $null
    $ast = [Parser]::ParseFile($File.FullName, [ref] $null, [ref] $parseErrors)
    if ($parseErrors) { return @{ Id = $File.BaseName.Substring(5); Problem = 'LoadFailed' } }
    $suite = Get-Content -Raw "$($File.DirectoryName)/suite.json" | ConvertFrom-Json
    $paramBlock = $ast.Find({ $args[0] -is [ParamBlockAst] }, $true)
    $test = @{ Suite = $suite.Id }
    foreach ($argument in $paramBlock.Attributes[0].NamedArguments) { $test[$argument.ArgumentName] = $argument.Argument.SafeGetValue() }
    $test.Family = [bool] $test.InstanceSource
    $test.Parameters = @(foreach ($parameter in $paramBlock.Parameters | Where-Object Attributes) {
            $range = @($parameter.Attributes[0].PositionalArguments.Value)
            @{ Name = $parameter.Name.VariablePath.UserPath; Type = $parameter.Attributes[-1].TypeName.Name; Minimum = $range[0]; Maximum = $range[1] }
        })
    if ($suite.RequiresMaester) { $test.Problem = 'RequiresNewerMaester' }
    if (-not (Test-Path ([IO.Path]::ChangeExtension($File.FullName, 'md'))) -or ($test.Product -and $test.Product -in $test.RelatedProduct)) { $test.Problem = 'InvalidMetadata' }
    $test
}

function Invoke-Maester {
    [CmdletBinding()]
    param($Path, $Config, $OutputJsonFile, [switch] $PassThru, [switch] $NonInteractive, [switch] $NoLogo, [switch] $SkipBuiltIn,
        [switch] $SkipPack, [switch] $DryRun, [switch] $SkipGraphConnect, [switch] $SkipVersionCheck, [switch] $DisableTelemetry)
    if (-not ($DryRun -and $SkipBuiltIn -and $SkipPack -and $SkipGraphConnect -and $SkipVersionCheck -and $DisableTelemetry)) { throw 'This run would connect.' }
    if (-not $script:isCatalogLoaded) { throw 'This run would parse every built-in test.' }
    $tests = @(Get-ChildItem $Path -Recurse -Filter 'Test.*.ps1' | ForEach-Object { Read-Test $_ })
    $tests.Service | Where-Object { $_ } | ForEach-Object { $null = Test-MtConnection -Service $_ -ErrorAction SilentlyContinue }
    $tests | Group-Object { $_.Id } | Where-Object Count -GT 1 | ForEach-Object Group | ForEach-Object { $_.Problem = 'DuplicateId' }
    $settings = Get-Content -Raw $Config | ConvertFrom-Json
    if ($settings.Selection.OnUnknownId -eq 'Error') { Write-Error 'The run was stopped.'; return }
    $overrides = $settings.Environment
    $licenses = @{ State = $null -eq $overrides.Licenses ? 'Unknown' : 'Known'; ServicePlanNames = $overrides.Licenses }
    $context = @{ Platform = 'Linux'; TenantType = $overrides.TenantType; Cloud = $overrides.Cloud; Services = $overrides.Services; Licenses = $licenses }
    [pscustomobject] @{ TenantContext = $context; Tests = (Request-Reference @{ op = 'plan'; tests = $tests; config = $settings; context = $context }).rows }
}

Export-ModuleMember Merge-MtMaesterResult, Invoke-Maester, Test-MtConnection
