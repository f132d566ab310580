#include "pipeline/recall/artifacts.hpp"

#include <algorithm>

#include "pipeline/recall/sources.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/codec/notes.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t most_artifacts = 32;
constexpr std::size_t longest_conclusion_said = 600;

strings one_or_many(const json& value) {
  strings texts;
  for (const auto& item : value.as_list())
    if (!item.is_null())
      add_once(texts, item.unquoted());
  return texts;
}

/// Spares the hooks parsing files that cannot match. Stemming may change a word's last letter.
std::size_t words_possibly_in(std::string_view content, const strings& terms) {
  const auto lowered = lower(content);
  return static_cast<std::size_t>(std::ranges::count_if(terms, [&](std::string_view term) {
    return contains(lowered, term.substr(0, term.size() - 1));
  }));
}

}  // namespace

strings list_artifact_files(const workspace& where) {
  strings paths;
  if (where.has_project())
    for (const auto* folder : {artifact_folder, "artifacts"})
      for (const auto& file : storage::list_files(where.repo().root / folder, ".md"))
        paths.push_back(format("{}/{}", folder, file));
  return paths;
}

result<artifact> decode_artifact(std::string_view content, const std::string& path) {
  GITMEM_TRY(auto page, storage::decode_note(content, path));
  std::map<std::string, json> front;
  for (const auto& [key, value] : page.foreign)
    front[lower(key)] = json::parse_or_null(value);
  artifact read{.id = one_line(join(one_or_many(front["artifact_id"]), "")),
                .conclusion = one_line(front["conclusion"].text()),
                .evidence = one_or_many(front["evidence"]),
                .invalidates_when = one_or_many(front["invalidates_when"]),
                .confidence = front["confidence"].number(),
                .created = front["created_at"].time(),
                .invalidated = lower(page.status + front["status"].text()) == "invalidated",
                .invalidation_reason = front["invalidation_reason"].text(),
                .body = std::move(page.body),
                .commit = front["commit"].text(),
                .path = path};
  if (read.conclusion.empty())
    return fail(errc::invalid, "it has no front matter with a conclusion");
  if (read.id.empty())
    read.id = fs::path{path}.stem();
  for (const auto& [file, hash] : front["seen"].entries())
    read.seen.emplace(file, hash.text());
  return read;
}

std::vector<artifact> read_artifacts(const workspace& where) {
  std::vector<artifact> all;
  for (const auto& path : list_artifact_files(where))
    if (auto read = decode_artifact(text::read_document(where.repo().root / path), path))
      all.push_back(std::move(*read));
  return all;
}

void offer_artifacts(selection& block, strictness level) {
  const auto paths = list_artifact_files(block.where);
  if (paths.empty())
    return;
  strings telling;
  for (const auto& word : text::parse_prose(block.asked.prompt, block.where).words)
    if (!word.plain)
      add_once(telling, word.term());
  const bool is_unasked = level == strictness::unasked;
  const std::size_t needed = is_unasked ? 2 : block.asked.prompt.empty() ? 0 : 1;

  std::vector<remark> conclusions;
  for (const auto& path : paths) {
    const auto content = text::read_document(block.where.repo().root / path);
    if (words_possibly_in(content, telling) < needed)
      continue;
    const auto read = decode_artifact(content, path);
    if (!read || read->invalidated)
      continue;
    const auto terms = storage::terms_of(read->conclusion);
    const auto shared =
        std::ranges::count_if(telling, [&](const auto& term) { return contains(terms, term); });
    if (std::cmp_greater_equal(shared, needed))
      conclusions.push_back({.why = reason::artifact,
                             .id = format("artifact#{:x}", stable_hash(read->conclusion)),
                             .text = shorten(read->conclusion, longest_conclusion_said),
                             .title = read->id,
                             .source = path,
                             .score = static_cast<double>(shared)});
  }
  std::ranges::stable_sort(conclusions, std::greater{}, &remark::score);
  keep_first(conclusions, most_artifacts);
  block.offer_all(std::move(conclusions), block.budget() / (is_unasked ? 2 : 8));
}

}  // namespace gitmem::recall
