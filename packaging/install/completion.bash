# shellcheck shell=bash
# Completes all three programs, from their own --help.
_topicscope() {
    local program=${COMP_WORDS[0]} current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local help commands word command="" words
    help=$("$program" --help 2>/dev/null)
    commands=$(sed -n 's/^  \([a-z][a-z-]*\).*/\1/p' <<<"$help")
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ -z $command && -n $word ]] && grep -qxFe "$word" <<<"$commands"; then command=$word; fi
    done
    if [[ -n $command && $program == *-cli ]]; then help=$("$program" "$command" --help 2>/dev/null); fi

    if [[ $previous == --partitioner ]]; then
        words=$("$program" route --list 2>/dev/null | cut -d' ' -f1)
    elif [[ $previous == --* ]] && grep -qE -e "$previous"'(, --[a-z-]+)? (<|[A-Z]{3})' <<<"$help"; then
        words=""
    elif [[ $current == -* ]]; then
        words=$(grep -oE -e '--[a-z][a-z-]+' <<<"$help" | sort -u)
    elif [[ -z $command ]]; then
        words=$commands
    fi
    # Where there are no words, Bash offers files.
    mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$current")
}
complete -o default -F _topicscope topicscope topicscope-cli topicscope-sandbox
