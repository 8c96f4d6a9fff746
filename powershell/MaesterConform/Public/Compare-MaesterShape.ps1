function Compare-MaesterShape {
    <#
    .SYNOPSIS
    Compares the structure of the results that two builds of Maester write.

    .DESCRIPTION
    Runs "maester-conform shape-diff", which needs no schema.

    .EXAMPLE
    Compare-MaesterShape ./released-results -WriteSnapshot shape.json

    Saves the structure of the released build's results, without tenant data.

    .EXAMPLE
    Compare-MaesterShape shape.json ./test-results -ThrowOnFailure

    Stops the script if a member was removed, or changed its type or format.
    #>
    [CmdletBinding(PositionalBinding = $false)]
    [OutputType('MaesterConform.Report')]
    param(
        # The old results: a file, a directory, a wildcard pattern or a snapshot.
        [Parameter(Mandatory, Position = 0)]
        [SupportsWildcards()]
        [string] $ReferencePath,

        # The new results. With -WriteSchema or -WriteSnapshot, it can be omitted.
        [Parameter(Position = 1)]
        [ValidateNotNullOrEmpty()]
        [SupportsWildcards()]
        [string] $DifferencePath,

        # A file to which a draft schema is written: the built-in schema and the added members.
        [ValidateNotNullOrEmpty()]
        [string] $WriteSchema,

        # A file to which the structure is written, for use as -ReferencePath.
        [ValidateNotNullOrEmpty()]
        [string] $WriteSnapshot,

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
        Resolve-ArgumentPath $ReferencePath
        if ($DifferencePath) { Resolve-ArgumentPath $DifferencePath }
        ConvertTo-OptionArgument $PSBoundParameters -PathOption WriteSchema, WriteSnapshot
    )
    Invoke-ReportCommand $PSCmdlet shape-diff $arguments -ThrowOnFailure $ThrowOnFailure
}
