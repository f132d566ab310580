#include "pipeline/sync/private_texts.hpp"

#include <re2/re2.h>

#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::sync {
namespace {

/// Shorter ones would be found in text that has nothing to do with them.
constexpr std::size_t shortest_private_text = 8;

/// The fact that a bullet of `MEMORY.md` or of a context layer quotes.
std::string quoted_in_summary(std::string_view path, std::string_view line) {
  static const RE2 plain{R"(- (.+?)(?: \[id:[^\]]*\])?)"};
  static const RE2 labelled{R"(- [^:]*: (.+?)(?: \[id:[^\]]*\])?)"};
  const bool has_label = path.ends_with("/digest.md") || path.ends_with("/temporal.md");
  std::string text;
  RE2::FullMatch({line.data(), line.size()}, has_label ? labelled : plain, &text);
  return text;
}

/// The repo's shared fact files as one text, in lower case.
std::string shared_text_of(const repo_ref& repo) {
  std::string shared;
  for (const auto& path : storage::list_fact_files(repo))
    if (!path.starts_with("local/"))
      shared += storage::read_file(repo.root / path).value_or("") + '\n';
  return lower(shared);
}

/// Adds the texts of the facts in each file for which `list_for` names a list.
result<void> add_texts(const repo_ref& repo, auto list_for) {
  for (const auto& path : storage::list_fact_files(repo)) {
    const auto place = storage::place_of(repo.kind, path).value_or(fact_place{});
    if (strings* list = list_for(place)) {
      GITMEM_TRY(const auto file, storage::fact_file::read(repo, place, {}));
      for (auto& item : file.facts())
        list->push_back(std::move(item.text));
    }
  }
  return {};
}

}  // namespace

result<private_texts> find_private_texts(const workspace& where, repo_kind kind) {
  const auto repo = where.repo(kind);
  private_texts found;
  GITMEM_CHECK(add_texts(repo, [&](const fact_place& place) -> strings* {
    if (!is_local(place) || place.shelf == fact_shelf::drafts)
      return nullptr;
    return place.shelf == fact_shelf::quarantine ? &found.outside_sessions : &found.everywhere;
  }));
  if (kind == repo_kind::project)
    GITMEM_CHECK(add_texts(where.repo(repo_kind::user), [&](const fact_place& place) {
      return place.shelf == fact_shelf::drafts ? nullptr : &found.in_records;
    }));
  GITMEM_TRY(auto forgotten, storage::forgotten_texts(repo));
  for (auto& [id, text] : forgotten)
    found.in_records.push_back(std::move(text));

  const std::array lists{&found.everywhere, &found.outside_sessions, &found.in_records};
  if (std::ranges::all_of(lists, [](const strings* texts) { return texts->empty(); }))
    return found;
  const auto shared = shared_text_of(repo);
  for (auto* texts : lists)
    std::erase_if(*texts, [&](const std::string& text) {
      return text.size() < shortest_private_text || valid_utf8(text) != text ||
             contains(shared, lower(text));
    });
  return found;
}

std::string summary_editor::without_strays(std::string_view path, std::string_view summary,
                                           std::string_view known) {
  if (!path.ends_with(".md") || path == config::layout::lint_report)
    return std::string{summary};
  const auto is_stray = [&](std::string_view line) {
    const auto quoted = quoted_in_summary(path, line);
    if (quoted.empty() || contains(known, line))
      return false;
    if (!shared_)
      shared_ = shared_text_of(repo_);
    return !contains(*shared_, lower(quoted));
  };
  std::string kept;
  bool has_strays = false;
  for (const auto line : lines_of(summary))
    if (is_stray(line))
      has_strays = true;
    else
      kept.append(line).push_back('\n');
  return has_strays ? kept : std::string{summary};
}

}  // namespace gitmem::sync
