#compdef gitmem umx aip-mem

_gitmem_words_after() {
  case $1 in
@CASES@
    *) return 1 ;;
  esac
}

local typed='' word offered
for word in ${words[2,CURRENT-1]:#-*}; do
  _gitmem_words_after "${typed:+$typed }$word" >/dev/null && typed=${typed:+$typed }$word
done
offered=$(_gitmem_words_after "$typed $words[CURRENT-1]") || offered=$(_gitmem_words_after "$typed")
local -a choices=(${(f)offered})
[[ $PREFIX == -* ]] || choices=(${choices:#-*})
compadd -a choices || _files
