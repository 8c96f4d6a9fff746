function Test-MaesterResult {
    <#
    .SYNOPSIS
    Checks Maester results against the schema and the consistency rules.

    .DESCRIPTION
    Runs "maester-conform check". It checks the files, not the tenant: a result with failed security tests is valid.
    All paths are checked together and give one report. Each result object gives a report of its own.

    .EXAMPLE
    Test-MaesterResult -Path ./test-results -Latest -ThrowOnFailure

    Checks the newest result in a directory, with its XML file, and stops the script unless it conforms.

    .EXAMPLE
    (Invoke-Maester -PassThru | Test-MaesterResult).Findings

    Lists the findings for the result of a new run.
    #>
    [CmdletBinding(DefaultParameterSetName = 'Path', PositionalBinding = $false)]
    [OutputType('MaesterConform.Report')]
    param(
        # Result files or directories. The wildcards * and ? are permitted.
        [Parameter(Mandatory, Position = 0, ParameterSetName = 'Path')]
        [SupportsWildcards()]
        [string[]] $Path,

        # A result object, or a file or directory as an item or as a path.
        [Parameter(Mandatory, ValueFromPipeline, ParameterSetName = 'InputObject')]
        [psobject] $InputObject,

        # The NUnit or JUnit XML file of the same run.
        [ValidateNotNullOrEmpty()]
        [string[]] $Xml,

        # The partial results of a merged result.
        [ValidateNotNullOrEmpty()]
        [string[]] $Part,

        # A dry run of the same configuration.
        [ValidateNotNullOrEmpty()]
        [string] $Plan,

        # The earlier result that the Previous member summarizes.
        [ValidateNotNullOrEmpty()]
        [string] $Previous,

        # A JSON Schema to use instead of the built-in schema.
        [ValidateNotNullOrEmpty()]
        [string] $Schema,

        # The required SchemaVersion, such as '2.1' or '>=2.1'.
        [ValidateNotNullOrEmpty()]
        [string] $Expect,

        # Checks only the newest result of each tenant in each directory.
        [switch] $Latest,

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

    begin {
        [Collections.Generic.List[string]] $paths = @()
        [Collections.Generic.List[psobject]] $results = @()
    }
    process {
        foreach ($item in $(if ($Path) { $Path } else { $InputObject })) {
            if ($item -is [IO.FileSystemInfo]) {
                $paths.Add((Resolve-ArgumentPath $item.FullName))
            } elseif ($item -is [string] -or $item -is [Management.Automation.PathInfo]) {
                $paths.Add((Resolve-ArgumentPath $item))
            } else {
                $results.Add($item)
            }
        }
    }
    end {
        [int] $reportCount = $results.Count + [Math]::Min($paths.Count, 1)
        if ($reportCount -eq 0) { throw 'Test-MaesterResult received no result and no path from the pipeline.' }
        if ($reportCount -gt 1 -and ($Report -or $WriteBaseline)) {
            throw "-Report and -WriteBaseline need a single report, but the input gives $reportCount; pass files instead."
        }
        [string[]] $options = @(ConvertTo-OptionArgument $PSBoundParameters -Option Expect, Latest `
                -PathOption Xml, Part, Plan, Previous, Schema)
        if ($paths.Count) { Invoke-ReportCommand $PSCmdlet check ($options + $paths) -ThrowOnFailure $ThrowOnFailure }
        foreach ($result in $results) {
            Invoke-ReportCommand $PSCmdlet check ($options + '-') -InputText (ConvertTo-ResultJson $result) `
                -ThrowOnFailure $ThrowOnFailure
        }
    }
}
