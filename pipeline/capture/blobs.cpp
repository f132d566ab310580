#include "pipeline/capture/blobs.hpp"

#include <algorithm>

#include "config/json.hpp"
#include "config/limits.hpp"
#include "messages/base/id.hpp"
#include "pipeline/capture/decide.hpp"
#include "storage/os/files.hpp"
#include "storage/os/gzip.hpp"
#include "storage/os/staging.hpp"
#include "storage/repo/bundle.hpp"

namespace gitmem::capture {
namespace {

constexpr std::size_t hash_digits = 8;

bool may_refer_to_blobs(const std::string& path) {
  return !path.starts_with(blob_folder) &&
         contains(strings{".md", ".markdown", ".txt", ".json", ".jsonl", ".gz"},
                  lower(fs::path{path}.extension().native()));
}

/// One that a reference can hold, in JSON too.
std::string blob_name(const fs::path& file) {
  constexpr std::size_t longest_name = 200;
  std::string plain{tail_bytes(one_line(file.filename().native()), longest_name)};
  std::ranges::replace_if(plain, [](char c) { return contains("[]\"\\", {&c, 1}); }, '_');
  return plain;
}

}  // namespace

strings list_blobs(const repo_ref& repo) {
  return storage::list_files(repo.root / blob_folder, "", storage::depth::recursive);
}

result<fs::path> find_blob(const repo_ref& repo, std::string_view key) {
  if (key.starts_with("[blob:") && key.ends_with(']'))
    key = key.substr(key.find(':') + 1, key.size() - key.find(':') - 2);
  auto keys = list_blobs(repo);
  std::erase_if(keys, [&](const std::string& each) {
    return each != key && !each.starts_with(format("{}/", key)) &&
           !each.ends_with(format("/{}", key));
  });
  if (keys.empty())
    return fail(errc::not_found, "no blob has the key '{}'; 'gitmem blob list' shows them",
                one_line(key));
  if (keys.size() > 1)
    return fail(errc::invalid, "'{}' fits several blobs, such as {} and {}; give the whole key",
                one_line(key), keys[0], keys[1]);
  return repo.root / blob_folder / keys.front();
}

void add_blob_references(std::string_view text, blob_keys& keys) {
  constexpr std::string_view opening = "[blob:";
  constexpr std::size_t longest_key = 2048;
  for (auto at = text.find(opening); at != std::string_view::npos; at = text.find(opening)) {
    text.remove_prefix(at + opening.size());
    const auto key = text.substr(0, text.substr(0, longest_key).find(']'));
    if (key.size() >= longest_key)
      continue;
    keys.emplace(trim(key));
    // UMX 0.9.2 escapes all that is not ASCII in its sessions.
    if (contains(key, "\\"))
      keys.insert(json::parse_or_null(format("\"{}\"", key)).text());
  }
}

result<strings> unreferenced(strings keys, const repo_ref& repo, const history_filter* after) {
  blob_keys referenced;
  for (const auto& path : keys.empty() ? strings{} : storage::list_repo_files(repo)) {
    if (!may_refer_to_blobs(path))
      continue;
    GITMEM_TRY(auto content, storage::read_file_or_empty(repo.root / path));
    if (after != nullptr && after->concerns(path))
      content = after->file(path, content).value_or("");
    const auto text = path.ends_with(".gz") ? storage::gunzip(content) : std::move(content);
    if (!text)
      return fail(errc::invalid, "cannot tell which blobs {} refers to: {}",
                  (repo.root / path).string(), text.error().message);
    add_blob_references(*text, referenced);
  }
  std::erase_if(keys, [&](const std::string& key) { return referenced.contains(key); });
  return keys;
}

result<decision<kept_report>> decide(const store_blob_request& request, const workspace& where) {
  if (storage::is_folder(request.file))
    return fail(errc::invalid, "{} is a folder; a blob is one file", request.file.string());
  GITMEM_TRY(const auto bytes, storage::read_file(request.file, limits::blob));
  const auto key =
      format("{}/{}", sha256_hex(bytes).substr(0, hash_digits), blob_name(request.file));
  const auto path = format("{}/{}", blob_folder, key);
  storage::staged_writer staged{where.repo()};
  GITMEM_CHECK(staged.write(bytes));
  GITMEM_TRY(auto content, std::move(staged).finish());
  return decision<kept_report>{
      {{where.repo(), "umx: store a blob", {put_file{path, std::move(content)}}}},
      {key, where.repo().root / path}};
}

result<decision<purged_blobs>> decide(const purge_blobs_request& request, const workspace& where) {
  decision<purged_blobs> decided;
  if (!where.has_project())
    return decided;
  GITMEM_TRY(decided.report.keys, unreferenced(list_blobs(where.repo()), where.repo()));
  if (request.dry_run || decided.report.keys.empty())
    return decided;
  auto& changes = decided.changes.emplace_back(changeset{where.repo(), "umx: purge blobs"});
  for (const auto& key : decided.report.keys)
    changes.operations.emplace_back(remove_file{format("{}/{}", blob_folder, key)});
  return decided;
}

}  // namespace gitmem::capture
