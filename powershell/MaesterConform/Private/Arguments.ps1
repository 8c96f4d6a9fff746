# Converts cmdlet parameters to arguments of the executable.

# Resolves PowerShell drives and ~, but not wildcards, which the executable expands. A path in the working directory
# stays relative, because reports show it.
function Resolve-ArgumentPath {
    [OutputType([string])]
    param([string] $Path)
    [string] $fullPath = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Path)
    [char] $separator = [IO.Path]::DirectorySeparatorChar
    [string] $prefix = (Get-WorkingDirectory).TrimEnd($separator) + $separator
    if (-not $fullPath.StartsWith($prefix, [StringComparison]::Ordinal)) { return $fullPath }
    [string] $relativePath = $fullPath.Substring($prefix.Length)
    if ($relativePath -match '^[^-]') { $relativePath } else { ".$separator$relativePath" }
}

# Converts the parameters that Option and PathOption name, and those that all commands share. -WriteBaseline becomes
# --write-baseline, and an array repeats its option.
function ConvertTo-OptionArgument {
    [OutputType([string[]])]
    param([Collections.IDictionary] $Parameter, [string[]] $Option, [string[]] $PathOption)
    $Option += 'Strict', 'Pedantic', 'Reveal'
    $PathOption += 'Baseline', 'WriteBaseline'
    foreach ($name in $Parameter.Keys) {
        [object] $value = $Parameter[$name]
        [string] $flag = '-' + ($name -creplace '[A-Z]', '-$0').ToLowerInvariant()
        if ($name -eq 'Report') {
            foreach ($format in $value.Keys) {
                "$flag=$("$format".ToLowerInvariant())=$(Resolve-ArgumentPath $value[$format])"
            }
        } elseif ($name -in $PathOption) {
            foreach ($item in $value) { "$flag=$(Resolve-ArgumentPath $item)" }
        } elseif ($name -in $Option) {
            if ($value -isnot [switch]) { foreach ($item in $value) { "$flag=$item" } } elseif ($value) { $flag }
        }
    }
}

# Serializes a result as Maester does. At a greater depth, an ErrorRecord expands into the whole session state.
function ConvertTo-ResultJson {
    [OutputType([string])]
    param([psobject] $Result)
    [bool] $hasTenants = if ($Result -is [Collections.IDictionary]) {
        $Result.Keys -contains 'Tenants'
    } else {
        $null -ne $Result.PSObject.Properties['Tenants']
    }
    [int] $depth = if ($hasTenants) { 7 } else { 5 }
    ConvertTo-Json -InputObject $Result -Depth $depth -WarningAction SilentlyContinue
}
