# shellcheck shell=bash
# Completion for Headroom's programs. Most words come from the programs themselves.

# _headroom_list CLI COMMAND: the first column of that command's listing
_headroom_list() {
    "$1" "$2" --format=csv 2>/dev/null | sed '1d; s/,.*//'
}

_headroom() {
    local program=$1 word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local cli=headroom-cli command=() words=
    if [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ $word == = ]]; then
        word=
    fi
    if [[ ${program##*/} == headroom-cli ]]; then
        cli=$program
        ((COMP_CWORD == 1)) || command=("${COMP_WORDS[1]}")
    fi

    if [[ ${command[*]} == record && " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        [[ $before != -- ]] || words=$(compgen -c -- "$word")
    elif [[ $word == -* ]]; then
        words=$("$program" "${command[@]}" --help 2>/dev/null | grep -o -- ' --[a-z][a-z-]*')
    elif [[ $before == --platform || $before == --platform-b || $before == --on ||
        $before == --like ]]; then
        words=$(_headroom_list "$cli" platforms)
    elif [[ $before == --memory && ${command[*]} == measure ]]; then
        words='DDR HBM'
    elif [[ $before == --node-sockets || $before == --node-sockets-b ]]; then
        words='1 2 4 8'
    elif [[ $before == --placement || $before == --placement-b ]]; then
        words='block cyclic node'
    elif [[ $before == --table ]]; then
        words=$(_headroom_list "$cli" show | sed -n 's/^compare-//p')
    elif [[ $before == --group-by ]]; then
        words='object site function line thread band'
    elif [[ $before == --unfold ]]; then
        words='auto none loops all'
    elif [[ $before == --view ]]; then
        words='overview curves timeline histogram code efficiency flow objects compare scaling'
    elif [[ $before == --* ]]; then
        # The help spells a choice as a|b|c, and a list as a,b,c.
        words=$("$program" "${command[@]}" --help 2>/dev/null |
            sed -n "s/.* ${before//[^a-z-]/}=\([a-z-]*[|,][a-z|,-]*\).*/\1/p" | tr '|,' '  ')
    elif [[ $cli == "$program" ]] && ((COMP_CWORD == 1)); then
        words=$("$cli" --help | sed -n 's/^  \([a-z]\+\).*/\1/p')
    elif ((COMP_CWORD == 2)) && [[ ${command[*]} == show || ${command[*]} == plot ]]; then
        words=$(_headroom_list "$cli" "${command[0]}")
    elif ((COMP_CWORD == 2)) && [[ ${command[*]} == platforms ]]; then
        words='import show extrae'
    elif ((COMP_CWORD == 3)) && [[ ${command[*]} == platforms && $before != import ]]; then
        words=$(_headroom_list "$cli" platforms)
    fi

    # With no match, bash completes file names.
    COMPREPLY=()
    local candidate
    while read -r -d ' ' candidate; do
        [[ -z $candidate || $candidate != "$word"* ]] || COMPREPLY+=("$candidate")
    done <<<"${words//$'\n'/ } "
}

complete -o default -F _headroom headroom headroom-cli mess-prv profet
