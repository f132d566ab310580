function __gitmem_words_after
  switch "$argv"
@CASES@
    case '*'
      return 1
  end
end

function __gitmem_complete
  set -l tokens (commandline -opc)
  set -l typed
  for word in (string match -v -- '-*' $tokens[2..])
    __gitmem_words_after $typed $word >/dev/null; and set -a typed $word
  end
  set -l words (__gitmem_words_after $typed $tokens[-1]); or set words (__gitmem_words_after $typed)
  string match -q -- '-*' (commandline -ct); or set words (string match -v -- '-*' $words)
  string match -- (commandline -ct)'*' $words | string match -r '.+'
end

for program in gitmem umx aip-mem
  complete -c $program -f -n '__gitmem_complete >/dev/null' -a '(__gitmem_complete)'
end
