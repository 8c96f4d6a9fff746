function Test-MaesterProducer {
    <#
    .SYNOPSIS
    Tests Maester, or another implementation, on generated inputs.

    .DESCRIPTION
    Runs "maester-conform certify", which tests how a producer merges results, writes XML and chooses reason codes.
    Without -Command it tests Maester 3 through the built-in adapter, which needs PowerShell 7.4 and connects to no tenant.

    .EXAMPLE
    Test-MaesterProducer -ModulePath ./powershell/Maester.psd1 -Report @{ html = 'certification.html' }

    Tests a source checkout of Maester.

    .EXAMPLE
    Test-MaesterProducer -Command python3, adapter.py -Only merge, xml

    Tests two operations of another producer.
    #>
    [CmdletBinding(DefaultParameterSetName = 'Maester', PositionalBinding = $false)]
    [OutputType('MaesterConform.Report')]
    param(
        # The manifest or the directory of the Maester module. The default is the installed module.
        [Parameter(Position = 0, ParameterSetName = 'Maester')]
        [ValidateNotNullOrEmpty()]
        [string] $ModulePath,

        # The adapter of another producer, and its arguments.
        [Parameter(Mandatory, ParameterSetName = 'Command')]
        [string[]] $Command,

        # The operations to test. The default is all.
        [ValidateSet('merge', 'xml', 'plan', IgnoreCase = $false)]
        [string[]] $Only,

        # The random seed. The same seed generates the same cases.
        [uint64] $Seed,

        # The number of random cases for each operation.
        [int] $Cases,

        # Saved cases to run instead of generated ones.
        [ValidateNotNullOrEmpty()]
        [string[]] $Replay,

        # The timeout for each reply of the adapter, in seconds.
        [double] $Timeout,

        # The directory in which failing cases are saved.
        [ValidateNotNullOrEmpty()]
        [string] $Save,

        # Stops at the first case that violates a property.
        [switch] $FailFast,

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

    [string[]] $options = @(ConvertTo-OptionArgument $PSBoundParameters -Option Only, Seed, Cases, Timeout, FailFast `
            -PathOption Replay, Save)
    [string] $directory = New-TemporaryDirectory
    try {
        [string[]] $adapter = $Command
        if (-not $Command) {
            [hashtable] $export = Invoke-Executable export, adapters, $directory
            if ($export.ExitCode -ne 0) { throw $export.Stderr }
            $adapter = Get-ScriptCommand ([IO.Path]::Combine($directory, 'maester.ps1'))
            # The adapter does not run in Windows PowerShell.
            if ($PSEdition -eq 'Desktop') { $adapter[0] = 'pwsh' }
            if ($ModulePath) { $adapter += '-ModulePath', $PSCmdlet.GetUnresolvedProviderPathFromPSPath($ModulePath) }
        }
        Invoke-ReportCommand $PSCmdlet certify ($options + '--' + $adapter) -ThrowOnFailure $ThrowOnFailure
    } finally {
        [IO.Directory]::Delete($directory, $true)
    }
}
