#include "pipeline/edit/secrets.hpp"

#include <algorithm>

#include "pipeline/edit/decide.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/redact/stored_secrets.hpp"
#include "storage/os/files.hpp"
#include "storage/os/gzip.hpp"
#include "storage/repo/bundle.hpp"

namespace gitmem::edit {
namespace {

result<std::string> secret_path(std::string_view key) {
  constexpr std::size_t longest_key = 200;
  if (key.empty() || key.size() > longest_key || key != one_line(key) || key.starts_with('.') ||
      key.find_first_of("/\\") != std::string_view::npos)
    return fail(
        errc::invalid,
        "'{}' is no key; use one line of at most {} bytes, without slashes or a leading dot",
        shorten(one_line(key), 60), longest_key);
  return format("{}/{}", redact::secrets_folder, key);
}

bool holds_value(const repo_ref& repo, std::string_view value) {
  return std::ranges::any_of(storage::list_repo_files(repo), [&](const std::string& path) {
    if (path.starts_with(redact::secrets_folder))
      return false;
    const auto content = storage::read_file(repo.root / path).value_or("");
    return contains(path.ends_with(".gz") ? storage::gunzip(content).value_or("") : content, value);
  });
}

}  // namespace

result<std::optional<std::string>> read_secret(const config::home& home, std::string_view key) {
  GITMEM_TRY(const auto path, secret_path(key));
  const auto file = home.user_repo().root / path;
  if (!storage::stamp_of(file))
    return std::nullopt;
  return storage::read_file(file);
}

strings repos_holding(const config::home& home, std::string_view value) {
  strings found;
  if (holds_value(home.user_repo(), value))
    found.emplace_back("user");
  for (const auto& slug : storage::list_folders(home.projects()))
    if (holds_value(home.project_repo(slug), value))
      found.push_back(slug);
  return found;
}

result<decision<changed_files>> decide(const secret_request& request, const workspace& where) {
  GITMEM_TRY(const auto path, secret_path(request.key));
  if (path.ends_with(".md") || path.ends_with(".umx.json"))
    return fail(errc::invalid, "a key with that ending would be read as a fact file; drop it");
  const auto repo = where.repo(repo_kind::user);
  if (!request.value) {
    GITMEM_CHECK(facts::require_person(where, "remove a secret"));
    if (!storage::stamp_of(repo.root / path))
      return fail(errc::not_found, "no secret has the key '{}'; 'gitmem secret list' names them",
                  request.key);
    return decision<changed_files>{{{repo, "umx: remove a secret", {remove_file{path}}}}, {{path}}};
  }
  if (request.value->empty())
    return fail(errc::invalid, "the secret is empty; give its value, or pipe it in");
  return decision<changed_files>{{{repo, "umx: set a secret", {put_file{path, *request.value}}}},
                                 {{path}}};
}

}  // namespace gitmem::edit
