#Requires -Version 7.4
<#
.SYNOPSIS
Installs the module from a local repository into a temporary home directory, and runs its tests there.
#>
param([Parameter(Mandatory)] [string] $Package)

$ErrorActionPreference = 'Stop'
[string] $directory = [IO.Directory]::CreateTempSubdirectory().FullName
try {
    $null = New-Item "$directory/repository", "$directory/home" -ItemType Directory
    Copy-Item -LiteralPath $Package "$directory/repository"
    Copy-Item -LiteralPath "$PSScriptRoot/../powershell/tests", "$PSScriptRoot/../properties/testing/stand_in.psm1" `
        -Destination $directory -Recurse
    Set-Location $directory
    # PowerShell reads these at start-up, so the installation and the tests run in new processes.
    $env:HOME = "$directory/home"
    $env:XDG_DATA_HOME = $env:XDG_CACHE_HOME = $env:XDG_CONFIG_HOME = $env:PSModulePath = $null
    $PSNativeCommandUseErrorActionPreference = $true
    & "$PSHOME/pwsh" -NoProfile -Command {
        $ErrorActionPreference = 'Stop'
        Register-PSResourceRepository -Name Local -Uri ./repository -Trusted
        Install-PSResource MaesterConform -Repository Local -Quiet
    }
    & "$PSHOME/pwsh" -NoProfile -File tests/Module.Tests.ps1
} finally {
    Set-Location $PSScriptRoot
    Remove-Item $directory -Recurse -Force
}
