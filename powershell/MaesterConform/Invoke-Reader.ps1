<#
.SYNOPSIS
Runs a reader script for Test-MaesterReader, and prints the objects that it returns as JSON.

.DESCRIPTION
PowerShell's default formatting truncates lists and omits columns, which would hide a difference between two runs.
#>
param([string] $ScriptPath)

$global:LASTEXITCODE = 0
& $ScriptPath @args | ForEach-Object {
    if ($_ -is [string]) { $_ } else { ConvertTo-Json -InputObject $_ -Depth 5 -Compress -WarningAction SilentlyContinue }
}
exit $LASTEXITCODE
