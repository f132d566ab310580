#include "pipeline/redact/stored_secrets.hpp"

#include "config/json.hpp"
#include "storage/files.hpp"

namespace gitmem::redact {

strings stored_secrets(const config::home& home) {
  constexpr std::size_t shortest = 8;
  constexpr std::size_t longest = 64 << 10;
  const auto folder = home.user_repo().root / "local/secret";
  strings values;
  for (const auto& key : storage::list_files(folder, "")) {
    if (key.ends_with(".md") || key.ends_with(".umx.json"))
      continue;
    const auto value = storage::read_file(folder / key, longest).value_or("");
    if (trim(value).size() < shortest || valid_utf8(value) != value)
      continue;
    // A fact would hold it on one line, and JSON with escapes.
    const auto quoted = json{trim(value)}.dump();
    for (const auto& form :
         {std::string{trim(value)}, one_line(value), quoted.substr(1, quoted.size() - 2)})
      if (form.size() >= shortest)
        add_once(values, form);
  }
  return values;
}

}  // namespace gitmem::redact
