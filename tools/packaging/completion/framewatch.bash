# shellcheck shell=bash
# Completes framewatch, framewatchd and framewatch-demo, by asking framewatch what may come next.

_framewatch() {
    local also word=$2 line=${COMP_LINE:0:COMP_POINT}
    # After sudo, the word may be the `=` or `:` that readline would leave in place.
    [[ $word != [=:] ]] || word=
    {
        read -r also
        mapfile -t COMPREPLY
    } < <(command framewatch --complete bash "$line" "$word" 2>/dev/null)
    case $also in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    programs)
        compopt -o default -o filenames
        [[ $word == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$word")
        ;;
    esac 2>/dev/null
}

complete -F _framewatch framewatch framewatchd framewatch-demo
