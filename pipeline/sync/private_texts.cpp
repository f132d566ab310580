#include "pipeline/sync/private_texts.hpp"

#include <set>

#include <re2/re2.h>

#include "pipeline/redact/stored_secrets.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "storage/fact_file.hpp"
#include "storage/fact_line.hpp"
#include "storage/fact_paths.hpp"
#include "storage/files.hpp"
#include "storage/history.hpp"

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

result<strings> quoted_but_never_shared(const repo_ref& repo) {
  std::set<std::string> shared;
  std::set<std::size_t> lines_read;
  std::map<std::string, std::string> quoted;
  const auto is_wanted = [](std::string_view path) {
    return kind_of(path) == file_kind::facts ||
           (kind_of(path) == file_kind::derived && path != config::layout::lint_report);
  };
  const auto read = [&](std::string_view path, std::string_view content) {
    const bool is_summary = kind_of(path) == file_kind::derived;
    for (const auto line : lines_of(without_bom(content))) {
      if (!lines_read.insert((2 * std::hash<std::string_view>{}(line)) + (is_summary ? 1 : 0))
               .second)
        continue;
      if (const auto text = is_summary ? quoted_in_summary(path, line) : ""; !text.empty())
        quoted.emplace(wording_key(text), text);
      else if (const auto item = storage::decode_fact(line, {}); item && !is_summary)
        shared.insert(wording_key(fact_text(item->text)));
    }
  };
  GITMEM_CHECK(storage::visit_history(repo, storage::commits::all, is_wanted, read));
  strings texts;
  for (const auto& [wording, text] : quoted)
    if (!shared.contains(wording) && !contains(text, private_marker))
      texts.push_back(text);
  return texts;
}

}  // namespace

result<private_texts> find_private_texts(const run& current, bool in_history) {
  const auto repo = current.repo();
  private_texts found;
  if (in_history) {
    GITMEM_TRY(found.outside_sessions, quoted_but_never_shared(repo));
  }
  strings shared_files;
  for (const auto& path : storage::list_fact_files(repo)) {
    const auto place = storage::place_of(repo.kind, path).value_or(fact_place{});
    if (!is_local(place))
      shared_files.push_back(path);
    if (!is_local(place) || place.shelf == fact_shelf::drafts)
      continue;
    GITMEM_TRY(const auto file, storage::fact_file::read(repo, place, {}));
    for (auto& item : file.facts())
      (place.shelf == fact_shelf::quarantine ? found.outside_sessions : found.everywhere)
          .push_back(std::move(item.text));
  }

  std::string shared;
  if (!found.everywhere.empty() || !found.outside_sessions.empty())
    for (const auto& path : shared_files)
      shared += lower(storage::read_file(repo.root / path).value_or(""));
  for (auto* texts : {&found.everywhere, &found.outside_sessions})
    std::erase_if(*texts, [&](const std::string& text) {
      return text.size() < shortest_private_text || valid_utf8(text) != text ||
             contains(shared, lower(text));
    });
  append_all(found.everywhere, redact::stored_secrets(current.where.home));
  return found;
}

}  // namespace gitmem::sync
