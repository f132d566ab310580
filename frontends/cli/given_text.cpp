#include "frontends/cli/given_text.hpp"

#include <iostream>

#include <unistd.h>

#include "config/limits.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {

result<std::string> given_text(const strings& words) {
  if (auto typed = join(words, " "); typed != "-")
    return typed;
  GITMEM_TRY(const auto piped,
             storage::read_all(STDIN_FILENO, "standard input", limits::note_record));
  if (valid_utf8(piped) != piped)
    return fail(errc::invalid, "standard input is not UTF-8; convert it to UTF-8");
  return std::string{trim(without_bom(piped))};
}

char ask_for_choice(const output& out, strings words) {
  strings shown;
  for (const auto& word : words)
    shown.push_back(format("[{}]{}", word.front(), word.substr(1)));
  words.emplace_back("quit");
  for (std::string answer;;) {
    out.line(join(shown, ", ") + " or [q]uit?", style::cyan);
    if (!std::getline(std::cin, answer))
      return 'q';
    for (const auto& word : words)
      if (word.starts_with(lower(trim(answer))))
        return word.front();
  }
}

}  // namespace gitmem::cli
