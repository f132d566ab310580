#include "storage/state/removals.hpp"

#include <algorithm>
#include <set>

#include <re2/re2.h>

#include "config/json.hpp"
#include "config/paths.hpp"
#include "messages/base/id.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline state {
namespace {

constexpr std::string_view special_characters = R"(\.^$*+?{}[]|()#&~- )";

/// In Python's syntax and in RE2's.
std::string literal_pattern(std::string_view text) {
  std::string pattern = "^";
  for (const char c : text) {
    if (contains(special_characters, {&c, 1}))
      pattern += '\\';
    pattern += c;
  }
  return pattern + '$';
}

/// The objects on the lines of a committed file and its local twin.
result<std::vector<json>> records_in_both(const repo_ref& repo, const char* shared,
                                          const char* local) {
  std::vector<json> records;
  for (const auto* path : {shared, local}) {
    GITMEM_TRY(auto found, read_records(repo.root / path));
    append_all(records, std::move(found));
  }
  return records;
}

std::vector<tombstone> tombstones_among(const std::vector<json>& records) {
  std::vector<tombstone> items;
  for (const auto& record : records) {
    auto& item =
        items.emplace_back(tombstone{.fact_id = record["fact_id"].text(),
                                     .match = record["match"].text(),
                                     .reason = record["reason"].text(),
                                     .author = record["author"].text(),
                                     .created = record["created"].time().value_or(timestamp{}),
                                     .expires = record["expires_at"].time()});
    const auto quoted = whole_literal(item.match);
    item.wording = quoted ? wording_digest(*quoted) : record["wording"].text();
    if (record["suppress_from"].is_array())
      item.suppress_from = record["suppress_from"].texts();
  }
  return items;
}

/// Merged ledgers are not in order of time.
result<std::multimap<timestamp, json>> read_ledger(const repo_ref& repo) {
  GITMEM_TRY(const auto ledger,
             records_in_both(repo, config::layout::removals, config::layout::local_removals));
  std::multimap<timestamp, json> in_order;
  for (const auto& record : ledger)
    in_order.emplace(record["ts"].time().value_or(timestamp{}), record);
  return in_order;
}

}  // namespace

result<std::map<std::string, std::string>> forgotten_texts(const repo_ref& repo) {
  GITMEM_TRY(const auto records, read_records(repo.root / forgotten_facts));
  std::map<std::string, std::string> texts;
  for (const auto& record : records)
    if (auto item = decode_fact(record["line"].text(), {}))
      texts[item->id] = std::move(item->text);
  return texts;
}

std::string wording_digest(std::string_view text) {
  constexpr std::size_t digits = 32;
  return sha256_hex(wording_key(text)).substr(0, digits);
}

std::string encode_tombstone(const tombstone& item) {
  return json::object({{"author", item.author},
                       {"created", iso_time(item.created)},
                       {"expires_at", item.expires},
                       {"fact_id", json::text_or_null(item.fact_id)},
                       {"match", json::text_or_null(item.match)},
                       {"reason", item.reason},
                       {"suppress_from", item.suppress_from},
                       {"wording", json::text_or_null(item.wording)}})
      .dump();
}

result<std::vector<tombstone>> read_tombstones(const repo_ref& repo) {
  GITMEM_TRY(const auto records,
             records_in_both(repo, config::layout::tombstones, config::layout::local_tombstones));
  return tombstones_among(records);
}

std::vector<tombstone> parse_tombstones(std::string_view content) {
  return tombstones_among(parse_records(content));
}

std::optional<std::string> whole_literal(std::string_view pattern) {
  if (pattern.size() < 2 || !pattern.starts_with('^') || !pattern.ends_with('$'))
    return std::nullopt;
  std::string text;
  for (std::size_t at = 1; at + 1 < pattern.size(); ++at)
    text += pattern[pattern[at] == '\\' ? ++at : at];
  return literal_pattern(text) == pattern ? std::optional{text} : std::nullopt;
}

bool covers(const tombstone& item, std::string_view text) {
  if (!item.wording.empty())
    return item.wording == wording_digest(text);
  return !item.match.empty() &&
         RE2::PartialMatch({text.data(), text.size()}, RE2{item.match, RE2::Quiet});
}

std::string encode_removal(std::string_view id, std::optional<removal_reason> reason,
                           const revision& when) {
  return json::object({{"id", id},
                       {"action", reason ? name(*reason) : restoration},
                       {"ts", iso_time(when.time)},
                       {"machine", when.machine}})
      .dump();
}

result<std::vector<recorded_removal>> removals_of(std::string_view id_part, const repo_ref& repo) {
  GITMEM_TRY(const auto in_order, read_ledger(repo));
  std::vector<recorded_removal> found;
  for (const auto& [time, record] : in_order)
    if (const auto id = record["id"].text(); contains(lower(id), lower(id_part))) {
      std::erase_if(found, [&](const recorded_removal& earlier) { return earlier.id == id; });
      if (const auto reason = from_name<removal_reason>(record["action"].text()))
        found.push_back({id, *reason, time});
    }
  return found;
}

struct graveyard::patterns {
  std::set<std::string, std::less<>> ids;
  std::set<std::string, std::less<>> deleted_lines;
  std::set<std::string> wordings;
  std::vector<std::unique_ptr<RE2>> expressions;
};

result<std::vector<recorded_removal>> removals_from(timestamp message, const repo_ref& repo) {
  constexpr std::size_t digits_of_time = 10;
  return removals_of(derived_id(message, "").substr(0, digits_of_time), repo);
}

result<graveyard> graveyard::read(const repo_ref& repo, timestamp now) {
  graveyard kept_out;
  GITMEM_TRY(const auto in_order, read_ledger(repo));
  std::map<std::string, timestamp> restored_at;
  for (const auto& [time, record] : in_order) {
    const auto id = record["id"].text();
    if (const auto reason = from_name<removal_reason>(record["action"].text())) {
      kept_out.removed_[id] = *reason;
    } else if (record["action"].text() == restoration) {
      kept_out.removed_.erase(id);
      restored_at[id] = time;
    }
  }

  GITMEM_TRY(const auto tombstones, read_tombstones(repo));
  auto found = std::make_shared<patterns>();
  for (const auto& item : tombstones) {
    const auto restored = restored_at.find(item.fact_id);
    if ((item.expires && *item.expires <= now) || !contains(item.suppress_from, "gather") ||
        (restored != restored_at.end() && restored->second >= item.created))
      continue;
    if (!item.fact_id.empty())
      (item.reason == deleted_line ? found->deleted_lines : found->ids).insert(item.fact_id);
    if (!item.wording.empty())
      found->wordings.insert(item.wording);
    else if (!item.match.empty())
      found->expressions.push_back(std::make_unique<RE2>(item.match, RE2::Quiet));
  }
  kept_out.patterns_ = std::move(found);
  return kept_out;
}

bool graveyard::holds(const fact& item) const {
  return hides(item) || (patterns_ && patterns_->deleted_lines.contains(item.id));
}

std::set<std::string, std::less<>> graveyard::deleted_lines() const {
  return patterns_ ? patterns_->deleted_lines : std::set<std::string, std::less<>>{};
}

bool graveyard::hides(const fact& item) const {
  const auto removal = removal_of(item.id);
  return (removal && removal != removal_reason::retract) ||
         (patterns_ && patterns_->ids.contains(item.id)) || matches(item.text);
}

bool graveyard::matches(std::string_view text) const {
  if (!patterns_)
    return false;
  return (!patterns_->wordings.empty() && patterns_->wordings.contains(wording_digest(text))) ||
         std::ranges::any_of(patterns_->expressions, [&](const auto& expression) {
           return RE2::PartialMatch({text.data(), text.size()}, *expression);
         });
}

std::optional<removal_reason> graveyard::removal_of(std::string_view id) const {
  const auto removal = removed_.find(id);
  return removal == removed_.end() ? std::nullopt : std::optional{removal->second};
}

}  // namespace gitmem::storage::inline state
