#compdef impinge
# Commands and options are read from the program's own help.

local -a choices
if [[ $PREFIX == -* ]]; then
  local -a command
  (( CURRENT > 2 )) && command=($words[2])
  choices=($($words[1] $command --help 2>/dev/null | grep -oE '^ +-[^ ]*( +--[^ ]*)?' | grep -oE -- '--[a-z-]+'))
elif (( CURRENT == 2 )); then
  choices=($($words[1] --help 2>/dev/null | sed -nE '/ommands:$/I,/^$/s/^  ([a-z]+).*/\1/p'))
elif [[ $words[CURRENT-1] == --fail-on && $words[2] == robot ]]; then
  choices=(hit)
elif [[ $words[CURRENT-1] == --base ]]; then
  choices=(fixed planar floating)
elif [[ $words[CURRENT-1] == --fail-on ]]; then
  choices=(hard clearance new unchecked)
elif [[ $words[CURRENT-1] == --bcf-version ]]; then
  choices=(2.1 3.0)
elif [[ $words[CURRENT-1] == --align ]]; then
  choices=(auto local map)
elif [[ $words[CURRENT-1] == --units ]]; then
  choices=(mm cm m in ft)
else
  _files
  return
fi
compadd -a choices
