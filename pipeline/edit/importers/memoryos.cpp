#include <algorithm>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "messages/base/id.hpp"
#include "pipeline/edit/importers/stores.hpp"
#include "pipeline/notes/doubles.hpp"
#include "storage/codec/notes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::edit::importers {
namespace {

constexpr std::string_view memoryos_drafts = "_system/drafts/";

note_kind kind_of_type(std::string_view type) {
  if (type == "session")
    return note_kind::learning;
  if (type == "github_pr_learning")
    return note_kind::pull_request;
  return type == "oss_candidate" ? note_kind::oss_candidate : note_kind::memo;
}

/// Notes on people, employers and health have no place in a repository that may be shared.
bool is_personal(std::string_view type, std::string_view file) {
  return contains({"person", "company", "health", "health_note"}, type) ||
         file.starts_with("20_people") || file.starts_with("30_company") ||
         file.starts_with("40_health");
}

std::string without_boilerplate(std::string_view body) {
  static const auto openings = config::embedded_lines("notes/memoryos-boilerplate.txt");
  std::string kept;
  for (const auto line : lines_of(body)) {
    const auto item = trim(line, "-. ");
    const bool is_filler =
        line.starts_with("- ") &&
        (contains({"", "none", "n/a", "not recorded"}, lower(item)) ||
         std::ranges::any_of(openings, [&](auto opening) { return item.starts_with(opening); }));
    if (!is_filler)
      kept.append(line).push_back('\n');
  }
  return std::string{trim(kept)};
}

/// Its oldest notes of pull requests have no key, and are known by their address.
std::string identity_in(const note& item) {
  static const RE2 address{R"(/([\w.-]+/[\w.-]+)/pull/(\d+))"};
  if (auto key = storage::field_of(item, "identity_key"); !key.empty())
    return lower(key);
  auto repository = storage::field_of(item, "repository");
  auto number =
      storage::field_of(item, item.kind == note_kind::pull_request ? "pr_number" : "issue_number");
  if (item.kind == note_kind::pull_request && (repository.empty() || number.empty()))
    RE2::PartialMatch(format("{} {}", storage::field_of(item, "pr_url"), join(item.links, " ")),
                      address, &repository, &number);
  return repository.empty() || number.empty()
             ? ""
             : lower(format("{}:{}#{}", name(item.kind), repository, number));
}

/// Takes a key out of the front matter, in any letter case.
json take_front(note& item, std::string_view key) {
  json value;
  std::erase_if(item.foreign, [&](const auto& field) {
    if (lower(field.first) == key)
      value = json::parse_or_null(field.second);
    return lower(field.first) == key || field.second == "\"\"" || field.second == "[]";
  });
  return value;
}

result<void> take_note(const std::string& file, foreign_store& store) {
  GITMEM_TRY(const auto text, read_markdown(store.location / file));
  auto read = storage::decode_note(text, file);
  if (!read)
    return fail(errc::invalid, "{}: {}", (store.location / file).string(), read.error().message);
  auto item = std::move(*read);
  if (item.status == "archived_duplicate" || item.body.empty())
    return {};  // MemoryOS has merged it into another note.
  const auto type = lower(take_front(item, "type").text());
  const auto project = take_front(item, "project");
  const auto related = take_front(item, "related");
  for (const auto& link : related.is_array() ? related.texts() : strings{related.text()})
    add_once(item.links, link);
  const auto named = memo_of("memoryos", item.id, {}, {});
  add_once(item.aliases, item.id);
  item.id = named.id;
  item.key = named.key;
  item.kind = kind_of_type(type);
  if (item.kind == note_kind::learning) {
    item.key = format("{}-{}", iso_date(item.created), named.key);
    item.body = without_boilerplate(item.body);
    item.title = replace_all(item.title, "Task learned: ", "");
  } else if (item.kind == note_kind::memo) {
    add_once(item.tags, type);
  } else if (notes::identity_of(item).empty()) {
    add_once(item.aliases, identity_in(item));
  }
  const std::string owner{
      trim(project.is_text() || project.is_null() ? project.text() : project.dump())};
  if (file.starts_with(memoryos_drafts)) {
    item.shelf = note_shelf::drafts;
    item.tags.push_back(tag::for_reason(name(note_reason::little_substance)));
  } else if (owner.empty() || is_personal(type, file)) {
    item.shelf = note_shelf::local;
  }
  store.parts[owner].notes.push_back(std::move(item));
  return {};
}

}  // namespace

result<foreign_store> read_memoryos(const std::optional<fs::path>& path, const workspace& where) {
  foreign_store store{path.value_or(fs::path{where.env["HOME"]} / "Memory")};
  const auto folders = storage::list_folders(store.location);
  const auto is_its_folder = [](const std::string& folder) {
    return folder == "_system" || RE2::PartialMatch(folder, R"(^\d\d_)");
  };
  if (std::ranges::none_of(folders, is_its_folder))
    return fail(errc::not_found,
                "{} is no MemoryOS home, with folders such as 50_ai; name that with --path",
                store.location.string());
  for (const auto& file : storage::list_files(store.location, ".md", storage::depth::recursive)) {
    const bool is_note = contains(file, "/") && !file.starts_with('.') &&
                         (!file.starts_with("_system/") || file.starts_with(memoryos_drafts));
    if (const auto taken = is_note ? take_note(file, store) : result<void>{}; !taken)
      store.failures.push_back(taken.error().message);
  }
  return store;
}

}  // namespace gitmem::edit::importers
