#include "frontends/cli/given_text.hpp"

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

}  // namespace gitmem::cli
