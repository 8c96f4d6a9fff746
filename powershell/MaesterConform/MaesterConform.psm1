Set-StrictMode -Version 3.0

[string] $script:ModuleDirectory = $PSScriptRoot
foreach ($directory in 'Private', 'Public') {
    foreach ($file in [IO.Directory]::GetFiles([IO.Path]::Combine($PSScriptRoot, $directory), '*.ps1')) { . $file }
}
