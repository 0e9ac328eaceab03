# Completes the program that this file is named after, by asking framewatch what may come next.
# fish quotes each choice, so a game's name stays text.

function __framewatch_complete
    set -l typed (commandline --cut-at-cursor --current-token)
    set -l before (commandline --cut-at-cursor --current-process --tokenize | string escape)
    set -l answer (command framewatch --complete fish "$before $typed" 2>/dev/null)
    or return
    string join \n -- $answer[2..]
    switch "$answer[1]"
        case files folders
            # fish lists paths for a command that it does not know, after --flag= too.
            set -l paths (complete --do-complete "__framewatch_no_such_command $typed")
            test $answer[1] = folders; and set paths (string match --entire --regex '/(\t|$)' -- $paths)
            string join \n -- $paths
        case programs
            complete --do-complete "$typed"
    end
end

complete --command (basename (status filename) .fish) --no-files --arguments '(__framewatch_complete)'
