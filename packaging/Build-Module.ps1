#Requires -Version 7.4
<#
.SYNOPSIS
Writes MaesterConform.VERSION.nupkg, which holds the PowerShell module, both executables and the libraries' licenses.
#>
param(
    [Parameter(Mandatory)] [version] $Version,
    [Parameter(Mandatory)] [string] $LinuxExecutable,
    [Parameter(Mandatory)] [string] $WindowsExecutable,
    [Parameter(Mandatory)] [string] $LicenseDirectory,
    [Parameter(Mandatory)] [string] $OutputDirectory
)

$ErrorActionPreference = 'Stop'
[string] $stagingDirectory = [IO.Directory]::CreateTempSubdirectory().FullName
try {
    [string] $module = "$stagingDirectory/MaesterConform"
    Copy-Item -LiteralPath "$PSScriptRoot/../powershell/MaesterConform" $module -Recurse
    Copy-Item -LiteralPath $LicenseDirectory "$module/licenses" -Recurse
    $null = New-Item "$module/bin" -ItemType Directory
    Copy-Item -LiteralPath $LinuxExecutable "$module/bin/maester-conform"
    Copy-Item -LiteralPath $WindowsExecutable "$module/bin/maester-conform.exe"
    [string] $manifest = "$module/MaesterConform.psd1"
    (Get-Content $manifest) -notmatch 'Build-Module' -replace "'0.0.0'", "'$Version'" | Set-Content $manifest
    Compress-PSResource -Path $module -DestinationPath $OutputDirectory
} finally {
    Remove-Item $stagingDirectory -Recurse
}

# NuGet stores no file modes. Without this one, other users could not run a module that root has installed.
[IO.Compression.ZipArchive] $package = [IO.Compression.ZipFile]::Open(
    (Convert-Path -LiteralPath "$OutputDirectory/MaesterConform.$Version.nupkg"), 'Update')
$package.GetEntry('bin/maester-conform').ExternalAttributes = [Convert]::ToInt32('100755', 8) -shl 16
$package.Dispose()
