# shellcheck shell=bash
# Completion for bash. gpuvet itself knows the words; where it offers none, bash offers files.
_gpuvet() {
    local line=${COMP_LINE:0:COMP_POINT}
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "$line" 2>/dev/null)
    # To bash, a word starts again after "=".
    [[ $COMP_WORDBREAKS != *=* ]] || COMPREPLY=("${COMPREPLY[@]#*=}")
}
complete -o default -F _gpuvet gpuvet
