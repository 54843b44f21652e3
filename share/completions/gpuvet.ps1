# Completion for PowerShell 5.1 and later. gpuvet itself knows the words; where it offers none, PowerShell offers files.
Register-ArgumentCompleter -Native -CommandName gpuvet, gpuvet.exe -ScriptBlock {
    param($word, $command, $cursor)
    $length = $cursor - $command.Extent.StartOffset
    $line = $command.ToString().PadRight($length).Substring(0, $length) -replace '["\\]', ''
    & $command.CommandElements[0].Value --complete $line 2>$null
}
