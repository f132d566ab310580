#include "pipeline/notes/artifacts.hpp"

#include <algorithm>

#include "config/yaml.hpp"
#include "pipeline/notes/conditions.hpp"
#include "pipeline/notes/decide.hpp"
#include "pipeline/notes/left_text.hpp"
#include "pipeline/recall/artifacts.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "storage/os/files.hpp"
#include "storage/os/process.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::notes {
namespace {

using recall::artifact;

/// Every other line of the file stays as it is.
result<std::string> marked_invalid(std::string_view content, const std::string& why,
                                   timestamp now) {
  const auto text = storage::with_line_feeds(trim(without_bom(content))) + '\n';
  const auto opening = text.find('\n') + 1;
  const auto closing = text.find("\n---") + 1;
  auto front = text.substr(opening, closing - opening);
  for (const auto& [key, value] : {std::pair{"status", std::string{"invalidated"}},
                                   {"invalidated_at", iso_time(now)},
                                   {"invalidation_reason", why}}) {
    GITMEM_TRY(front, config::edit_yaml(front, {key}, json{value}));
  }
  return text.substr(0, opening) + front + text.substr(closing);
}

std::string encode_artifact(const artifact& drawn, timestamp now) {
  // JSON values are YAML too, and keep any text on its own line.
  json::members front{{"artifact_id", drawn.id},
                      {"kind", "reasoning_artifact"},
                      {"conclusion", drawn.conclusion},
                      {"evidence", drawn.evidence},
                      {"confidence", drawn.confidence},
                      {"invalidates_when", drawn.invalidates_when},
                      {"created_at", iso_time(now)},
                      {"status", "active"},
                      {"commit", json::text_or_null(drawn.commit)}};
  if (!drawn.seen.empty())
    front.emplace_back("seen", json::object({drawn.seen.begin(), drawn.seen.end()}));
  std::string text = "---\n";
  for (const auto& [key, value] : front)
    if (!value.is_null())
      text += format("{}: {}\n", key, value.dump());
  return format("{}---\n{}", text, drawn.body.empty() ? "" : format("\n{}\n", drawn.body));
}

result<artifact> draw(const artifact_request& request, const workspace& where) {
  constexpr std::size_t longest_conclusion = 2000;
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  GITMEM_TRY(const auto conclusion, text_to_leave(request.conclusion, "the conclusion", where));
  GITMEM_TRY(const auto body, text_to_leave(request.body, "the body", where));
  artifact drawn{.id = request.id.empty() ? "" : topic_name(redacted(request.id)),
                 .conclusion = one_line(conclusion),
                 .confidence = request.confidence,
                 .body = body};
  for (const auto& text : request.evidence)
    add_once(drawn.evidence, one_line(redacted(text)));
  for (const auto& text : request.invalidates_when)
    add_once(drawn.invalidates_when, one_line(redacted(text)));
  if (drawn.conclusion.empty() || count_characters(drawn.conclusion) > longest_conclusion)
    return fail(errc::invalid, "a conclusion has 1 to {} characters; the rest belongs in --body",
                longest_conclusion);
  if (const auto confidence = drawn.confidence.value_or(1); !(confidence >= 0 && confidence <= 1))
    return fail(errc::invalid, "the confidence is {}; give a number from 0 to 1", confidence);
  return drawn;
}

std::string artifact_id_for(std::string_view conclusion) {
  constexpr std::size_t most_words = 4;
  strings words;
  for (const auto word : split(conclusion, " ,.;:!?'`()[]"))
    if (words.size() < most_words && !text::is_stop_word(word))
      words.emplace_back(head_bytes(word, 16));
  return format("{}-{:04x}", topic_name(join(words, "-")),
                static_cast<std::uint16_t>(stable_hash(wording_key(conclusion))));
}

}  // namespace

result<std::vector<fact_change>> invalidate_artifacts(const workspace& where,
                                                      std::vector<operation>& operations) {
  std::vector<fact_change> changes;
  for (const auto& [drawn, why] : invalidations(where)) {
    GITMEM_TRY(const auto before, storage::read_file(where.repo().root / drawn.path));
    // Front matter that cannot be edited in place must not stop the dream.
    if (auto after = marked_invalid(before, why, where.now)) {
      operations.emplace_back(put_file{drawn.path, std::move(*after), before});
      changes.push_back({change_kind::updated, drawn.id, drawn.conclusion, "invalidated: " + why});
    }
  }
  return changes;
}

result<decision<kept_report>> decide(const artifact_request& request, const workspace& where) {
  GITMEM_TRY(auto drawn, draw(request, where));
  const auto known = recall::read_artifacts(where);
  const auto same = std::ranges::find_if(known, [&](const recall::artifact& other) {
    return drawn.id.empty() ? wording_key(other.conclusion) == wording_key(drawn.conclusion)
                            : other.id == drawn.id;
  });
  if (same != known.end() && wording_key(same->conclusion) != wording_key(drawn.conclusion))
    return fail(errc::refused, "the artifact {} has another conclusion; choose another --id",
                same->id);
  if (same == known.end()) {
    if (drawn.id.empty())
      drawn.id = artifact_id_for(drawn.conclusion);
    drawn.path = format("{}/{}.md", recall::artifact_folder, drawn.id);
    if (storage::stamp_of(where.repo().root / drawn.path))
      return fail(errc::refused, "{} exists; choose another --id", drawn.path);
  } else {
    // Drawn again, it holds again, and keeps what it had.
    drawn.id = same->id;
    drawn.path = same->path;
    for (const auto list : {&recall::artifact::evidence, &recall::artifact::invalidates_when})
      for (const auto& text : (*same).*list)
        add_once(drawn.*list, text);
    drawn.body = drawn.body.empty() ? same->body : drawn.body;
    drawn.confidence = drawn.confidence ? drawn.confidence : same->confidence;
  }
  const auto file = where.repo().root / drawn.path;
  auto remarks = record_checkout(drawn, where);
  GITMEM_TRY(auto before, storage::read_file_or_empty(file));
  put_file write{drawn.path, encode_artifact(drawn, where.now), std::move(before)};
  return decision<kept_report>{
      {{where.repo(), "umx: add the artifact " + drawn.id, {std::move(write)}}},
      {drawn.id, file, std::move(remarks)}};
}

}  // namespace gitmem::notes
