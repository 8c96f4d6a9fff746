# Runs the bundled executable.

function Test-WindowsPlatform {
    [OutputType([bool])]
    param()
    [Environment]::OSVersion.Platform -eq 'Win32NT'
}

function Get-ExecutablePath {
    [OutputType([string])]
    param()
    if (Test-WindowsPlatform) { return [IO.Path]::Combine($script:ModuleDirectory, 'bin', 'maester-conform.exe') }
    if (-not $IsLinux -or [Runtime.InteropServices.RuntimeInformation]::OSArchitecture -ne 'X64') {
        throw 'MaesterConform has executables only for Windows and Linux on x86-64.'
    }
    [string] $path = [IO.Path]::Combine($script:ModuleDirectory, 'bin', 'maester-conform')
    # Install-Module and Expand-Archive drop the execute permission.
    [int] $mode = [IO.File]::GetUnixFileMode($path)
    if (-not ($mode -band [IO.UnixFileMode]::UserExecute)) {
        [IO.File]::SetUnixFileMode($path, $mode -bor [IO.UnixFileMode]'UserExecute, GroupExecute, OtherExecute')
    }
    $path
}

function Get-WorkingDirectory {
    [OutputType([string])]
    param()
    $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
}

# Quotes each argument as the Microsoft C runtime parses it. .NET uses the same rules on Linux, and .NET Framework has
# no ProcessStartInfo.ArgumentList.
function Join-CommandLine {
    [OutputType([string])]
    param([string[]] $Argument)
    ($Argument -replace '(\\*)"', '$1$1\"' -replace '(\\+)\z', '$1$1' -replace '(?s)\A.*\z', '"$0"') -join ' '
}

# Returns ExitCode, Stdout and Stderr. The call operator would decode stdout with the console's code page, and in Windows
# PowerShell it drops quotation marks from arguments.
function Invoke-Executable {
    [OutputType([hashtable])]
    param([string[]] $Argument, [string] $InputText)
    [Text.Encoding] $utf8 = [Text.UTF8Encoding]::new($false)
    [Diagnostics.ProcessStartInfo] $startInfo = @{
        FileName               = Get-ExecutablePath
        Arguments              = Join-CommandLine $Argument
        WorkingDirectory       = Get-WorkingDirectory
        UseShellExecute        = $false
        RedirectStandardInput  = $true
        RedirectStandardOutput = $true
        RedirectStandardError  = $true
        StandardOutputEncoding = $utf8
        StandardErrorEncoding  = $utf8
    }
    [Diagnostics.Process] $process = [Diagnostics.Process]::Start($startInfo)
    try {
        [Threading.Tasks.Task[string]] $stdout = $process.StandardOutput.ReadToEndAsync()
        [Threading.Tasks.Task[string]] $stderr = $process.StandardError.ReadToEndAsync()
        [byte[]] $bytes = $utf8.GetBytes($InputText)
        try {
            $process.StandardInput.BaseStream.Write($bytes, 0, $bytes.Length)
            $process.StandardInput.Close()
        } catch [IO.IOException] {
            Write-Verbose 'maester-conform exited before it read all of its input.'
        }
        # PowerShell can stop a pipeline only between statements.
        while (-not $process.WaitForExit(200)) { }
        @{ ExitCode = $process.ExitCode; Stdout = $stdout.Result; Stderr = $stderr.Result }
    } finally {
        # After Ctrl+C, the executable needs time to stop its child processes and delete its temporary files.
        if (-not $process.WaitForExit(2000)) { $process.Kill() }
        $process.Dispose()
    }
}

# Returns the command line that runs the script at Path in a new process of the current PowerShell edition.
function Get-ScriptCommand {
    [OutputType([string[]])]
    param([string] $Path)
    [string] $name = if ($PSEdition -eq 'Desktop') { 'powershell' } else { 'pwsh' }
    if (Test-WindowsPlatform) { $name += '.exe' }
    [IO.Path]::Combine($PSHOME, $name), '-NoProfile', '-NonInteractive', '-File', $Path
}

function New-TemporaryDirectory {
    [OutputType([string])]
    param()
    [IO.Directory]::CreateDirectory([IO.Path]::Combine([IO.Path]::GetTempPath(), [guid]::NewGuid().ToString())).FullName
}
