# shellcheck shell=bash
# Bash completion for grundy. Commands, flags and their choices are read from the program's own --help.

_grundy() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 command=() help choices
  ((COMP_CWORD == 1)) || command=("${COMP_WORDS[1]}")
  help=$("$program" "${command[@]}" --help 2>/dev/null) || return 0

  # The help's line for a flag starts with its spellings, and then names its value, if it takes one.
  local flags takes_value
  flags=$(awk '/^  -/ { gsub(/,/, " ", $1); print $1 }' <<<"$help")
  takes_value=$(awk '/^  -[^ ]* [^ ]/ { gsub(/,/, " ", $1); printf " %s ", $1 }' <<<"$help")

  if [[ $previous == --format ]]; then
    choices=$(grep -e '^  --format ' <<<"$help" | grep -owE 'markdown|latex|list|bfile|csv|json|u32|npy|h5')
  elif [[ $takes_value == *" $previous "* ]]; then
    choices=$(awk -v flag="$previous" '/^  -/ && index("," $1 ",", "," flag ",") && gsub(/\|/, " ", $2) { print $2 }' \
      <<<"$help")
  elif [[ $word == -* ]]; then
    choices=$flags
  elif ((COMP_CWORD == 1)); then
    choices=$(awk '/^[^ ]/ { inside = /^Subcommands:/ } inside && /^  [a-z]/ { print $1 }' <<<"$help")
  elif ((COMP_CWORD == 2)) && [[ $help == *$'\n  GAME '* ]]; then
    choices="grundy kayles dawsons-kayles dawsons-chess officers treblecross nim lasker couples"
    [[ ${command[0]} != play ]] || choices+=" sticks turtles mock-turtles wythoff welter hackenbush cutcake maundy-cake push shove"
  elif ((COMP_CWORD == 3)); then
    choices=$(awk '$1 == "TABLE" { $1 = $2 = ""; gsub(/,| or /, " "); print }' <<<"$help")
  fi
  # With no match, bash offers file names.
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _grundy grundy
