#compdef framewatch framewatchd framewatch-demo
# Asks framewatch what may come next. compadd quotes each choice, so a game's name stays text.

local -a answer described
local entry result=1
local line="$service ${(j: :)words[2,CURRENT-1]} $QIPREFIX$PREFIX"
answer=("${(@f)$(command framewatch --complete zsh "$line" 2>/dev/null)}")

for entry in "${(@)answer[2,-1]}"; do
  described+=("${${${entry%%$'\t'*}//\\/\\\\}//:/\\:}${${entry#*$'\t'}:+:${entry#*$'\t'}}")
done
_describe -t choices choice described && result=0

compset -P 1 '--*='
case $answer[1] in
  files) _files && result=0 ;;
  folders) _files -/ && result=0 ;;
  programs) _command_names -e && result=0 ;;
esac
return result
