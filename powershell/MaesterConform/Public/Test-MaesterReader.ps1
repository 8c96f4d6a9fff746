function Test-MaesterReader {
    <#
    .SYNOPSIS
    Checks whether scripts and tools written for Maester 2.x still work with a Maester 3 result.

    .DESCRIPTION
    Runs "maester-conform readers". Without a reader parameter, it checks the built-in reader profiles.

    A script or script block receives the path of a result as its first argument. It runs many times, each in a new
    PowerShell process, so it must have no side effects and cannot use the caller's variables. Its output, its errors and
    its exit code are compared.

    .EXAMPLE
    Test-MaesterReader new.json -Before old.json -ScriptPath ./Export-Dashboard.ps1

    Names the members whose changes affect the script.

    .EXAMPLE
    Test-MaesterReader new.json -Before old.json { (Get-Content $args[0] -Raw | ConvertFrom-Json).Tests.Tag }

    Does the same for a script block.

    .EXAMPLE
    Test-MaesterReader old.json -LegacyTables ./Maester/3.1.0/assets -Filter Tag=CISA

    Predicts the effect of the upgrade on a filter, from a 2.x result alone.
    #>
    [CmdletBinding(DefaultParameterSetName = 'Profile', PositionalBinding = $false)]
    [OutputType('MaesterConform.Report')]
    param(
        # The new result: a file, a directory or a wildcard pattern. With -LegacyTables, it can be a 2.x result.
        [Parameter(Mandatory, Position = 0)]
        [SupportsWildcards()]
        [string] $Path,

        # Your reader, as a script file.
        [Parameter(Mandatory, Position = 1, ParameterSetName = 'ScriptPath')]
        [string] $ScriptPath,

        # Your reader, as a script block.
        [Parameter(Mandatory, Position = 1, ParameterSetName = 'ScriptBlock')]
        [scriptblock] $ScriptBlock,

        # Your reader, as a program and its arguments, with '{input}' for the result and '{out}' for a file that it
        # writes.
        [Parameter(Mandatory, ParameterSetName = 'Command')]
        [string[]] $Command,

        # Passes the path of an output file to the script as its second argument, and compares that file too.
        [Parameter(ParameterSetName = 'ScriptPath')]
        [Parameter(ParameterSetName = 'ScriptBlock')]
        [switch] $WritesFile,

        # The reader as it was before you adapted it. Its output for the 2.x form of the result is the expected
        # output.
        [ValidateNotNullOrEmpty()]
        [string] $BeforeScriptPath,

        # The 2.x result of the same tenant: a file, a directory or a wildcard pattern.
        [ValidateNotNullOrEmpty()]
        [SupportsWildcards()]
        [string] $Before,

        # The NUnit or JUnit XML file of the new result.
        [ValidateNotNullOrEmpty()]
        [string] $Xml,

        # The NUnit or JUnit XML file of the 2.x result.
        [ValidateNotNullOrEmpty()]
        [string] $BeforeXml,

        # The assets directory of a Maester 3 module.
        [ValidateNotNullOrEmpty()]
        [string] $LegacyTables,

        # The names of built-in reader profiles, or the paths of profile files.
        [ValidateNotNullOrEmpty()]
        [string[]] $Reader,

        # Filters that must still select the same tests, such as 'Tag=CISA'.
        [ValidateNotNullOrEmpty()]
        [string[]] $Filter,

        # For each -Filter, the filter that replaces it on the new result.
        [ValidateNotNullOrEmpty()]
        [string[]] $Now,

        # The fields on which a test history is keyed, such as 'Block,Name'.
        [ValidateNotNullOrEmpty()]
        [string[]] $Key,

        # Also runs your reader on generated edge cases.
        [switch] $Generated,

        # The timeout for each run of your reader, in seconds.
        [double] $Timeout,

        # Treats warnings as errors.
        [switch] $Strict,

        # Treats Maester's known deviations from its specification as errors.
        [switch] $Pedantic,

        # Shows test names, titles and paths, which may contain tenant data.
        [switch] $Reveal,

        # Report files to write, by format, such as @{ html = 'report.html'; junit = 'report.xml' }.
        [ValidateNotNullOrEmpty()]
        [hashtable] $Report,

        # Baseline files whose findings are accepted.
        [ValidateNotNullOrEmpty()]
        [string[]] $Baseline,

        # A baseline file to which the current findings are written.
        [ValidateNotNullOrEmpty()]
        [string] $WriteBaseline,

        # Throws a terminating error unless the verdict is pass. Its TargetObject is the report.
        [switch] $ThrowOnFailure
    )

    [string[]] $arguments = @(
        Resolve-ArgumentPath $Path
        ConvertTo-OptionArgument $PSBoundParameters -Option Reader, Filter, Now, Key, Generated, Timeout `
            -PathOption Before, Xml, BeforeXml, LegacyTables
    )
    [string[]] $launcher = Get-ScriptCommand ([IO.Path]::Combine($script:ModuleDirectory, 'Invoke-Reader.ps1'))
    if ($BeforeScriptPath) {
        [string[]] $beforeCommand = $launcher + (Convert-Path -LiteralPath $BeforeScriptPath -ErrorAction Stop)
        $arguments += "--before-command=$($beforeCommand[0])"
        $arguments += $beforeCommand | Select-Object -Skip 1 | ForEach-Object { "--before-argument=$_" }
    }
    [string] $directory = New-TemporaryDirectory
    try {
        [string] $scriptFile = $ScriptPath
        if ($ScriptBlock) {
            $scriptFile = [IO.Path]::Combine($directory, 'reader.ps1')
            # Windows PowerShell needs the byte order mark that this encoding writes.
            [IO.File]::WriteAllText($scriptFile, $ScriptBlock.ToString(), [Text.Encoding]::UTF8)
        }
        if ($scriptFile) {
            $arguments += @('--') + $launcher + (Convert-Path -LiteralPath $scriptFile -ErrorAction Stop) + '{input}'
            if ($WritesFile) { $arguments += '{out}' }
        } elseif ($Command) {
            $arguments += @('--') + $Command
        }
        Invoke-ReportCommand $PSCmdlet readers $arguments -ThrowOnFailure $ThrowOnFailure
    } finally {
        [IO.Directory]::Delete($directory, $true)
    }
}
