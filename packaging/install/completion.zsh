#compdef topicscope topicscope-cli topicscope-sandbox
# Completes all three programs, from their own --help.
local program=$words[1] help command
local -a commands
help=$($program --help 2>/dev/null)
commands=(${(f)"$(sed -n 's/^  \([a-z][a-z-]*\).*/\1/p' <<<$help)"})
command=${${words[2,CURRENT-1]}[(r)(${(j:|:)~commands})]}
[[ -n $command && $program == *-cli ]] && help=$($program $command --help 2>/dev/null)

if [[ $words[CURRENT-1] == --partitioner ]]; then
    compadd -- ${(f)"$($program route --list 2>/dev/null | cut -d' ' -f1)"}
elif [[ $words[CURRENT-1] == --* ]] && grep -qE -e "$words[CURRENT-1]"'(, --[a-z-]+)? (<|[A-Z]{3})' <<<$help; then
    _files
elif [[ $PREFIX == -* ]]; then
    compadd -- ${(f)"$(grep -oE -e '--[a-z][a-z-]+' <<<$help)"}
elif [[ -z $command ]] && (($#commands)); then
    compadd -- $commands
else
    _files
fi
