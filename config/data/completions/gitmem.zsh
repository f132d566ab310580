#compdef gitmem umx aip-mem

_gitmem_words_after() {
  case $1 in
@CASES@
    *) return 1 ;;
  esac
}

_gitmem() {
  local typed='' word offered
  for word in ${words[2,CURRENT-1]:#-*}; do
    _gitmem_words_after "${typed:+$typed }$word" >/dev/null && typed=${typed:+$typed }$word
  done
  offered=$(_gitmem_words_after "${typed:+$typed }$words[CURRENT-1]") || offered=$(_gitmem_words_after "$typed")
  local -a choices=(${(f)offered})
  [[ $PREFIX == -* ]] || choices=(${choices:#-*})
  compadd -a choices || _files
}

# zsh either loads this file from $fpath to complete a line, or has it sourced.
if [[ $funcstack[1] == _gitmem ]]; then _gitmem; else compdef _gitmem gitmem umx aip-mem; fi
