#include <algorithm>
#include <charconv>
#include <set>

#include "pipeline/edit/decide.hpp"
#include "pipeline/facts/edits.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/notes.hpp"
#include "storage/index/memory.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::edit {
namespace {

constexpr std::string_view version_key = "schema_version:";

/// The file with its version line under the title; nothing if it has one.
result<std::optional<std::string>> with_version_line(std::string_view content,
                                                     const fs::path& file) {
  const auto text = without_bom(content);
  const auto lines = lines_of(text);
  for (const auto line : lines) {
    if (!lower(trim(line)).starts_with(version_key))
      continue;
    const auto digits = trim(trim(line).substr(version_key.size()));
    int version = 0;
    std::from_chars(digits.begin(), digits.end(), version);
    if (version > fact_file_version)
      return fail(errc::refused, "{} has version {}, and this gitmem knows {}; upgrade gitmem",
                  file.string(), version, fact_file_version);
    return std::nullopt;
  }
  if (valid_utf8(text) != text)
    return fail(errc::invalid, "{} is not UTF-8; save it as UTF-8", file.string());
  const auto line_end = storage::line_end_of(text);
  auto body = text.substr(std::min(text.find_first_not_of("\r\n"), text.size()));
  // Front matter is only that while it comes first.
  std::string_view front;
  if (const auto parts = storage::split_front_matter(body)) {
    front = {body.begin(), parts->second.begin()};
    body.remove_prefix(front.size());
  }
  auto title = "# " + file.stem().string();
  if (body.starts_with("# ")) {
    title = lines_of(body).front();
    body.remove_prefix(std::min(body.size(), title.size() + line_end.size()));
  }
  return format("{5}{0}{1}{2} {3}{1}{4}", title, line_end, version_key, fact_file_version, body,
                front);
}

/// What one side of a move names.
struct scope_target {
  std::optional<fact_place> file;  ///< If it was given as a fact file.
  std::string path;                ///< In the project.
};

result<scope_target> read_target(const std::string& given, const workspace& where) {
  const auto in_repo = (where.repo().root / given).lexically_normal();
  if (auto place = storage::place_of(repo_kind::project,
                                     in_repo.lexically_relative(where.repo().root).native());
      place && !storage::stamp_of(where.cwd / given).has_value())
    return scope_target{place, is_path_scope(place->scope) ? decode_scope_path(place->topic) : ""};
  const auto path =
      config::path_within((where.cwd / given).lexically_normal(), where.project.checkout)
          .value_or(".");
  if (given.empty() || path == ".")
    return fail(errc::invalid,
                "'{}' is neither a path in the project nor a fact file of its memory",
                one_line(given));
  return scope_target{std::nullopt, std::string{trim(path.native(), "/")}};
}

class renaming {
 public:
  renaming(scope_target from, scope_target to) : from_{std::move(from)}, to_{std::move(to)} {}

  fact operator()(fact item) const {
    if (from_.file && item.place != *from_.file && item.place.first_part() != *from_.file)
      return item;
    if (to_.file && from_.file)
      item.place = *to_.file;
    else if (is_path_scope(item.place.scope))
      if (auto path = decode_scope_path(item.place.topic); follow(path))
        item.place.topic = encode_scope_path(path);
    for (auto& path : item.cues.paths)
      follow(path);
    if (item.anchor)
      follow(item.anchor->path);
    return item;
  }

 private:
  bool follow(std::string& path) const {
    const bool is_within = !from_.path.empty() && !to_.path.empty() &&
                           (path == from_.path || path.starts_with(from_.path + '/'));
    if (is_within)
      path.replace(0, from_.path.size(), to_.path);
    return is_within;
  }

  scope_target from_;
  scope_target to_;
};

}  // namespace

result<decision<changed_files>> decide(const migrate_request& /*request*/, const workspace& where) {
  GITMEM_TRY(const auto memory, storage::memory::open(where));
  decision<changed_files> decided;
  for (const auto& repo : storage::repos_of(where)) {
    // A file is committed as it is here, with whatever a person has typed into it.
    GITMEM_TRY(const auto edited,
               memory.facts({.state = storage::standing::any, .hand_edited = true}, repo.kind));
    GITMEM_TRY(const auto redacted, redact::redactor::of(where));
    changeset changes{repo, "umx: migrate fact files"};
    for (const auto& path : storage::list_fact_files(repo)) {
      GITMEM_TRY(const auto before, storage::read_file_or_empty(repo.root / path));
      if (storage::as_saved(repo.root, path) != path)
        continue;  // The next dream renames it.
      GITMEM_TRY(auto after, with_version_line(before, repo.root / path));
      if (!after)
        continue;
      for (const auto& typed : edited)
        if (storage::path_of(typed.place) == path && !is_local(typed.place) &&
            redacted(typed.text) != typed.text)
          return fail(errc::refused,
                      "a line typed into {} holds a secret; run 'gitmem dream' first",
                      (repo.root / path).string());
      changes.operations.emplace_back(put_file{path, std::move(*after), before});
      decided.report.paths.push_back(path);
    }
    decided.changes.push_back(std::move(changes));
  }
  return decided;
}

result<decision<scope_move_report>> decide(const migrate_scope_request& request,
                                           const workspace& where) {
  if (!where.has_project())
    return fail(errc::not_found, "this project has no memory yet");
  GITMEM_TRY(const auto from, read_target(request.from, where));
  GITMEM_TRY(const auto to, read_target(request.to, where));
  if (from.file.has_value() != to.file.has_value() && (from.path.empty() || to.path.empty()))
    return fail(errc::invalid, "give two paths of the project, or two fact files of its memory");
  if (from.file && to.file && (is_local(*from.file) || is_local(*to.file)) &&
      (from.file->scope != to.file->scope || from.file->shelf != to.file->shelf))
    return fail(errc::refused, "this moves no fact into or out of git; see 'gitmem promote'");

  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(const auto facts, memory.facts({.state = storage::standing::any, .with_secrets = true},
                                            repo_kind::project));
  std::set<std::pair<fact_place, std::string>> standing;
  for (const auto& item : facts)
    if (is_active(item))
      standing.emplace(item.place.first_part(), wording_key(item.text));
  const renaming renamed{from, to};
  facts::fact_edits edits;
  scope_move_report report;
  for (const auto& item : facts) {
    auto after = renamed(item);
    if (after == item)
      continue;
    if (report.file.empty() ||
        (is_path_scope(after.place.scope) && decode_scope_path(after.place.topic) == to.path))
      report.file = where.repo().root / storage::path_of(after.place);
    ++report.facts;
    if (after.place.first_part() != item.place.first_part() && !is_confirmed(item) &&
        is_active(item) && standing.contains({after.place.first_part(), wording_key(item.text)}))
      edits.remove(item, removal_reason::merge);
    else
      edits.revise(item, std::move(after));
  }
  if (report.facts == 0)
    return fail(errc::not_found, "no fact belongs to {}; 'gitmem view --list' shows where they do",
                one_line(request.from));
  return decision<scope_move_report>{edits.changesets(where, "umx: migrate a scope"), report};
}

}  // namespace gitmem::edit
