#include "pipeline/capture/readers/gemini_replay.hpp"

#include <algorithm>
#include <unordered_set>

#include "messages/base/format.hpp"
#include "messages/base/text.hpp"
#include "pipeline/capture/typed_text.hpp"

namespace gitmem::capture::gemini {
namespace {

std::uint64_t hash_of(node message) {
  const auto words = without_reminders(words_of(message["content"]));
  return stable_hash(format("{} {}", message["type"].text(), trim(words)));
}

/// The model's reasoning may stand before the summary.
bool is_summary(node message) {
  const auto words = words_of(message["content"]);
  return message["type"].text() == "user" && (trim(words).starts_with("<state_snapshot>") ||
                                              trim(words).ends_with("</state_snapshot>"));
}

}  // namespace

std::string words_of(node content) {
  std::string words{content.text()};
  for (const auto& part : content.items())
    if (!part["thought"].is_true())
      words += (part.is_text() ? part : part["text"]).text();
  return words;
}

bool replay::apply(node record) {
  const auto header = record["$set"] ? record["$set"] : record;
  if (const auto id = record["$rewindTo"])
    rewind(id.text());
  else if (header["messages"])
    set_history(header["messages"]);
  else if (record["id"])
    append(record);
  else if (record["$patch"]["removeIds"])
    compressed_.reset();
  else
    return static_cast<bool>(record.first_of({"$set", "$patch", "sessionId"}));
  return true;
}

std::vector<std::string_view> replay::messages() const {
  std::vector<std::string_view> texts;
  for (const auto& each : messages_)
    if (!each.is_copy)
      texts.emplace_back(each.json);
  return texts;
}

void replay::put(node record, bool is_copy) {
  const std::string id{record["id"].text()};
  if (const auto known = places_.find(id); known != places_.end() && !id.empty()) {
    auto& earlier = messages_[known->second];
    earlier = {id, record.dump(), hash_of(record), earlier.is_copy};
    return;
  }
  places_[id] = messages_.size();
  messages_.push_back({id, is_copy ? "" : record.dump(), hash_of(record), is_copy});
}

/// Compression writes, all at once, a summary, a stock reply and copies of the turns that it keeps.
void replay::append(node record) {
  constexpr std::chrono::seconds at_once{1};
  const auto time = record["timestamp"].time().value_or(timestamp{});
  if (is_summary(record))
    compressed_ = time;
  else if (compressed_ && time - *compressed_ > at_once)
    compressed_.reset();
  put(record, compressed_.has_value());
}

/// Earlier versions write the whole context again, with new ids for some of its messages.
void replay::set_history(node list) {
  const auto listed = list.items();
  std::unordered_set<std::string_view> ids;
  for (const auto& record : listed)
    ids.insert(record["id"].text());
  std::unordered_multiset<std::uint64_t> replaced;
  for (const auto& each : messages_)
    if (!ids.contains(each.id))
      replaced.insert(each.words);
  bool follows_summary = false;
  for (const auto& record : listed) {
    const bool is_stock = std::exchange(follows_summary, is_summary(record)) || follows_summary;
    if (const std::string id{record["id"].text()}; id.empty() || !places_.contains(id))
      put(record, is_stock || !replaced.extract(hash_of(record)).empty());
  }
  compressed_.reset();
}

/// Copies are of the latest turns, so equal ones are paired from the end.
std::size_t replay::original_of(std::size_t copy) const {
  const auto words = messages_[copy].words;
  std::size_t later = 0;
  for (auto n = copy; n < messages_.size() && messages_[n].is_copy; ++n)
    later += messages_[n].words == words ? 1U : 0U;
  for (auto n = copy; n-- > 0;)
    if (!messages_[n].is_copy && messages_[n].words == words && --later == 0)
      return n;
  return copy;
}

void replay::rewind(std::string_view id) {
  const auto found = places_.find(std::string{id});
  if (found == places_.end())
    return;
  const auto target = found->second;
  const auto first = messages_[target].is_copy ? original_of(target) : target;
  // The copies before the target stay in the context, where a later rewind can name them.
  for (auto n = first; n < messages_.size(); ++n)
    places_.erase(messages_[n].id);
  messages_.resize(target);
  const auto gone = std::ranges::remove(messages_.begin() + static_cast<std::ptrdiff_t>(first),
                                        messages_.end(), false, &message::is_copy);
  messages_.erase(gone.begin(), gone.end());
  for (auto n = first; n < messages_.size(); ++n)
    places_[messages_[n].id] = n;
  compressed_.reset();
}

}  // namespace gitmem::capture::gemini
