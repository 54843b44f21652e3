# Completion for fish. gpuvet itself knows the words; where it offers none, fish offers files.
function __gpuvet_words
    set --local program (commandline --current-process --tokenize)[1]
    type --query -- $program; or set program gpuvet
    $program --complete (commandline --current-process --cut-at-cursor | string join ' ') 2>/dev/null
end
complete --command gpuvet --condition 'count (__gpuvet_words) >/dev/null' --no-files --arguments '(__gpuvet_words)'
