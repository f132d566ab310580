#include "pipeline/redact/stored_secrets.hpp"

#include "config/json.hpp"
#include "messages/base/text.hpp"
#include "storage/os/files.hpp"

namespace gitmem::redact {

strings secret_keys(const config::home& home) {
  auto keys = storage::list_files(home.user_repo().root / secrets_folder, "");
  // These are the facts of the secret scope.
  std::erase_if(keys, [](const std::string& key) {
    return key.ends_with(".md") || key.ends_with(".umx.json");
  });
  return keys;
}

strings stored_secrets(const config::home& home) {
  constexpr std::size_t longest = 64 << 10;
  const auto folder = home.user_repo().root / secrets_folder;
  strings values;
  for (const auto& key : secret_keys(home)) {
    const auto value = storage::read_file(folder / key, longest).value_or("");
    if (trim(value).size() < shortest_stored_secret || valid_utf8(value) != value)
      continue;
    // A fact would hold it on one line, and JSON or a URL with escapes.
    const auto quoted = json{trim(value)}.dump();
    for (const auto& form : {std::string{trim(value)}, one_line(value),
                             quoted.substr(1, quoted.size() - 2), percent_encoded(trim(value))})
      if (form.size() >= shortest_stored_secret)
        add_once(values, form);
  }
  return values;
}

}  // namespace gitmem::redact
