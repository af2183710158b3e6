# Completion for impinge in bash. Commands and options are read from the program's own help.
_impinge() {
  local word=${COMP_WORDS[COMP_CWORD]} words
  if [[ $word == -* ]]; then
    words=$("$1" "${COMP_WORDS[@]:1:COMP_CWORD>1}" --help 2>/dev/null | grep -oE '^ +-[^ ]*( +--[^ ]*)?' |
      grep -oE -- '--[a-z-]+')
  elif ((COMP_CWORD == 1)); then
    words=$("$1" --help 2>/dev/null | sed -nE '/ommands:$/I,/^$/s/^  ([a-z]+).*/\1/p')
  else
    case ${COMP_WORDS[COMP_CWORD - 1]} in
      --fail-on) [[ ${COMP_WORDS[1]} == robot ]] && words=hit || words="hard clearance new unchecked" ;;
      --base) words="fixed planar floating" ;;
      --bcf-version) words="2.1 3.0" ;;
      --align) words="auto local map" ;;
      --units) words="mm cm m in ft" ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$word")
}
complete -o default -F _impinge impinge
