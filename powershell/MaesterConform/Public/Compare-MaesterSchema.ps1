function Compare-MaesterSchema {
    <#
    .SYNOPSIS
    Finds the breaking changes between two JSON Schemas.

    .DESCRIPTION
    Runs "maester-conform schema-diff". The Witness property of a breaking change is a counterexample, as JSON text.

    .EXAMPLE
    Compare-MaesterSchema released.json draft.json -Direction both -Corpus ./results

    Checks that old readers accept new files and that stored files stay valid.
    #>
    [CmdletBinding(PositionalBinding = $false)]
    [OutputType('MaesterConform.Report')]
    param(
        # The old JSON Schema.
        [Parameter(Mandatory, Position = 0)]
        [string] $ReferencePath,

        # The new JSON Schema.
        [Parameter(Mandatory, Position = 1)]
        [string] $DifferencePath,

        # readers (the default): the old schema must accept every new document. stored: the reverse. both: both.
        [ValidateSet('readers', 'stored', 'both', IgnoreCase = $false)]
        [string] $Direction,

        # Result files or directories to validate against both schemas.
        [ValidateNotNullOrEmpty()]
        [string[]] $Corpus,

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
        Resolve-ArgumentPath $DifferencePath
        ConvertTo-OptionArgument $PSBoundParameters -Option Direction -PathOption Corpus
    )
    Invoke-ReportCommand $PSCmdlet schema-diff $arguments -ThrowOnFailure $ThrowOnFailure
}
