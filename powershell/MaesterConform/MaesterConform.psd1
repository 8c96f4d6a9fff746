@{
    RootModule           = 'MaesterConform.psm1'
    # packaging/Build-Module.ps1 sets the version of the package.
    ModuleVersion        = '0.0.0'
    GUID                 = 'e1af4480-bd86-4c2c-91b2-be05f604a2c8'
    Author               = 'The maester-conform project'
    Description          = 'Checks the result files of Maester, and the programs that write or read them.'
    PowerShellVersion    = '5.1'
    CompatiblePSEditions = @('Desktop', 'Core')
    FormatsToProcess     = @('MaesterConform.Format.ps1xml')
    FunctionsToExport    = @(
        'Compare-MaesterSchema'
        'Compare-MaesterShape'
        'Test-MaesterProducer'
        'Test-MaesterReader'
        'Test-MaesterResult'
    )
    CmdletsToExport      = @()
    VariablesToExport    = @()
    AliasesToExport      = @()
    PrivateData          = @{
        PSData = @{ Tags = @('Maester', 'Conformance', 'Windows', 'Linux', 'PSEdition_Desktop', 'PSEdition_Core') }
    }
}
