#include "frontends/setup/external_file.hpp"

#include "config/limits.hpp"
#include "config/paths.hpp"
#include "storage/os/files.hpp"

namespace gitmem::setup {
namespace {

result<void> store(const fs::path& file, std::string_view text, file_outcome outcome,
                   const rewrite_options& options) {
  std::error_code problem;
  if (options.with_backup && outcome != file_outcome::created)
    fs::copy_file(file, backup_of(file), fs::copy_options::overwrite_existing, problem);
  if (problem)
    return fail(errc::io, "cannot back up {}: {}", file.string(), problem.message());
  if (outcome == file_outcome::deleted)
    return fs::remove(file, problem) ? result<void>{} : storage::system_failure("delete", file);
  GITMEM_CHECK(storage::replace_file(target_of(file), text));
  if (outcome == file_outcome::created && options.for_owner_only)
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, problem);
  return {};
}

}  // namespace

fs::path target_of(fs::path file) {
  constexpr int longest_chain = 40;
  std::error_code no_link;
  for (int links = 0; links < longest_chain && fs::is_symlink(file, no_link); ++links)
    file = file.parent_path() / fs::read_symlink(file, no_link);
  return file;
}

result<std::string> read_external_file(const fs::path& file) {
  if (std::error_code missing; fs::exists(file, missing) && !fs::is_regular_file(file, missing))
    return fail(errc::invalid, "{} is not a regular file", file.string());
  auto text = storage::read_file(file, limits::small_file);
  if (!text && text.error().code == errc::not_found)
    return "";
  if (text && text->find('\0') != std::string::npos)
    return fail(errc::invalid, "{} is not UTF-8 text; save it as that", file.string());
  return text;
}

result<file_outcome> rewrite_file(const fs::path& file, const rewrite& change,
                                  const rewrite_options& options) {
  GITMEM_TRY(const auto before, read_external_file(file));
  auto after = change(before);
  if (!after)
    return fail(after.error().code, "{} was left alone: {}", file.string(), after.error().message);
  if (*after == before)
    return file_outcome::unchanged;

  std::error_code missing;
  const auto status = fs::status(file, missing);
  auto outcome = fs::exists(status) ? file_outcome::updated : file_outcome::created;
  if (fs::exists(status) && (status.permissions() & fs::perms::owner_write) == fs::perms::none)
    return fail(errc::refused, "{} was left alone: it is read-only", file.string());
  if (after->empty() && options.when_emptied)
    after = *options.when_emptied;
  else if (after->empty() && !fs::is_symlink(file, missing))
    outcome = file_outcome::deleted;
  else if (after->empty() && file.extension().string().starts_with(".json"))
    after = "{}\n";  // The link stays, so what it points to must still parse.
  if (!options.dry_run)
    GITMEM_CHECK(store(file, *after, outcome, options));
  return outcome;
}

fs::path backup_of(const fs::path& file) {
  return fs::path{file} += ".gitmem.bak";
}

}  // namespace gitmem::setup
