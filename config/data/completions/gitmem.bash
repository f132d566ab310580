_gitmem_words_after() {
  case $1 in
@CASES@
    *) return 1 ;;
  esac
}

_gitmem() {
  local typed='' word current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word != -* ]] && _gitmem_words_after "${typed:+$typed }$word" >/dev/null && typed=${typed:+$typed }$word
  done
  words=$(_gitmem_words_after "${typed:+$typed }$previous") || words=$(_gitmem_words_after "$typed")
  [[ $current == -* ]] || words=$(grep -v '^-' <<<"$words")
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _gitmem gitmem umx aip-mem
