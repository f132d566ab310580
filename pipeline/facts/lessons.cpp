#include "pipeline/facts/lessons.hpp"

#include <algorithm>

#include "pipeline/facts/annotate.hpp"

namespace gitmem::facts {
namespace {

constexpr std::string_view reason_mark = " — Why: ";
constexpr std::string_view warning_mark = "Anti-pattern: ";

std::string marked(std::string_view text, std::string_view mark, std::string_view addition) {
  return trim(addition).empty() || trim(text).empty()
             ? std::string{trim(text)}
             : format("{}{}{}", trim(text), mark, trim(addition));
}

std::pair<std::string, std::string> around(std::string_view text, std::string_view mark) {
  const auto at = std::min(text.find(mark), text.size());
  return {std::string{text.substr(0, at)},
          std::string{text.substr(std::min(at + mark.size(), text.size()))}};
}

/// Saving a fact again adds tags, so the last one holds.
std::string_view last_tagged(const fact& item, std::string_view prefix) {
  std::string_view value;
  for (const std::string_view label : item.tags)
    if (label.starts_with(prefix))
      value = label.substr(prefix.size());
  return value;
}

level level_tagged(const fact& item, std::string_view prefix) {
  return from_name<level>(lower(last_tagged(item, prefix))).value_or(level::medium);
}

}  // namespace

remember_request request_for(const decision_record& record) {
  return {.text = marked(record.text, reason_mark, record.context),
          .topic = "decisions",
          .kind = fact_kind::decision,
          .tags = {"category:" + topic_name(record.category),
                   format("importance:{}", name(record.importance))}};
}

remember_request request_for(const anti_pattern& record) {
  const auto text = marked(record.text, rule_mark, record.rule);
  // A rule is said at the start of every session too, which only the grave ones deserve.
  return {.text = text.empty() ? text : format("{}{}", warning_mark, text),
          .topic = std::string{anti_pattern_topic},
          .kind = record.severity >= level::high ? fact_kind::rule : fact_kind::finding,
          .tags = {format("severity:{}", name(record.severity))}};
}

decision_record decision_in(const fact& item) {
  auto [text, context] = around(item.text, reason_mark);
  const auto category = last_tagged(item, "category:");
  return {std::move(text), std::move(context), std::string{category.empty() ? "general" : category},
          level_tagged(item, "importance:")};
}

anti_pattern anti_pattern_in(const fact& item) {
  const std::string_view whole = item.text;
  auto [text, rule] =
      around(whole.substr(whole.starts_with(warning_mark) ? warning_mark.size() : 0), rule_mark);
  return {std::move(text), std::move(rule), level_tagged(item, "severity:")};
}

bool is_anti_pattern(const fact& item) {
  return item.place.topic == anti_pattern_topic;
}

void arm(fact& item) {
  if (!is_anti_pattern(item))
    return;
  const auto [text, rule, severity] = anti_pattern_in(item);
  // Read as the ban that it is, its commands are those to watch for and the rule's those that pass.
  fact ban{.text = format("Never {}; {}", text, rule), .kind = fact_kind::rule};
  annotate(ban);
  item.cues = std::move(ban.cues);
}

result<std::vector<fact>> decisions(const storage::memory& memory, bool shared_only) {
  GITMEM_TRY(auto found, memory.facts({.kind = fact_kind::decision,
                                       .shared_only = shared_only,
                                       .order = storage::fact_order::newest_first}));
  std::ranges::stable_sort(found, std::greater{},
                           [](const fact& item) { return level_tagged(item, "importance:"); });
  return found;
}

result<std::vector<fact>> anti_patterns(const storage::memory& memory, bool shared_only) {
  GITMEM_TRY(auto found, memory.facts({.topic = std::string{anti_pattern_topic},
                                       .shared_only = shared_only,
                                       .order = storage::fact_order::newest_first}));
  std::ranges::stable_sort(found, std::greater{},
                           [](const fact& item) { return level_tagged(item, "severity:"); });
  return found;
}

std::string commit_tag(std::string_view hash) {
  return format("commit:{}", hash);
}

strings commits_named_by(const fact& item) {
  constexpr std::size_t shortest_hash = 7;
  const auto prefix = commit_tag("");
  strings hashes;
  for (const auto& label : item.tags)
    if (label.starts_with(prefix))
      add_once(hashes, label.substr(prefix.size()));
  for (const auto word : split(item.text, " `\"'()[],;:.@"))
    if (word.size() >= shortest_hash && trim(word, "0123456789abcdef").empty())
      add_once(hashes, word);
  return hashes;
}

}  // namespace gitmem::facts
