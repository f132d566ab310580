#include "pipeline/lifecycle/secrets.hpp"

#include <algorithm>

#include "pipeline/lifecycle/lifecycle.hpp"
#include "storage/files.hpp"

namespace gitmem::lifecycle {
namespace {

result<std::string> secret_path(std::string_view key) {
  constexpr std::size_t longest_key = 200;
  if (key.empty() || key.size() > longest_key || key != one_line(key) || key.starts_with('.') ||
      key.find_first_of("/\\") != std::string_view::npos)
    return fail(
        errc::invalid,
        "'{}' is no key; use one line of at most {} bytes, without slashes or a leading dot",
        shorten(one_line(key), 60), longest_key);
  return format("local/secret/{}", key);
}

}  // namespace

result<std::optional<std::string>> read_secret(const config::home& home, std::string_view key) {
  GITMEM_TRY(const auto path, secret_path(key));
  const auto file = home.user_repo().root / path;
  if (!storage::stamp_of(file))
    return std::nullopt;
  return storage::read_file(file);
}

strings telling_secret_values(const config::home& home) {
  constexpr std::size_t shortest = 8;
  constexpr std::size_t longest = 64 << 10;
  const auto folder = home.user_repo().root / "local/secret";
  strings values;
  for (const auto& key : storage::list_files(folder, ""))
    if (!key.ends_with(".md") && !key.ends_with(".umx.json"))
      if (const auto value = storage::read_file(folder / key, longest);
          value && trim(*value).size() >= shortest && valid_utf8(*value) == *value)
        values.emplace_back(trim(*value));
  return values;
}

std::string without_stored_secrets(std::string_view text, const config::home& home) {
  auto values = telling_secret_values(home);
  // The longest first, since one may hold another.
  std::ranges::sort(values, std::greater{}, [](const std::string& value) { return value.size(); });
  std::string cleared{text};
  for (const auto& value : values)
    cleared = replace_all(cleared, value, "[REDACTED:stored-secret]");
  return cleared;
}

}  // namespace gitmem::lifecycle

namespace gitmem::curate {

result<decision<changed_files>> decide(const secret_request& request, const workspace& where) {
  GITMEM_TRY(const auto path, lifecycle::secret_path(request.key));
  if (path.ends_with(".md") || path.ends_with(".umx.json"))
    return fail(errc::invalid, "a key with that ending would be read as a fact file; drop it");
  if (request.value.empty())
    return fail(errc::invalid, "the secret is empty; give its value, or pipe it in");
  return decision<changed_files>{
      {{where.repo(repo_kind::user), "umx: set a secret", {put_file{path, request.value}}}},
      {{path}}};
}

}  // namespace gitmem::curate
