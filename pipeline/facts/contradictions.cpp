#include "pipeline/facts/contradictions.hpp"

#include <algorithm>
#include <unordered_map>

#include "messages/base/format.hpp"
#include "pipeline/facts/precedence.hpp"

namespace gitmem::facts {
namespace {

constexpr auto denials = names("not", "never", "don't", "doesn't", "no");
/// Words that come and go with a negation: "does not use" against "uses", "never" for "always".
constexpr auto auxiliaries = names("do", "does", "always");
/// Each fact is held against this many of its subject, which keeps the search linear.
constexpr std::size_t most_rivals = 8;

struct claim {
  std::string subject;
  std::string value;
};

claim claim_in_words(std::string_view text) {
  claim read;
  bool is_denied = false;
  const auto wording = wording_key(text);
  for (const auto word : split(wording, " ,;()")) {
    if (contains(denials, word)) {
      is_denied = !is_denied;
    } else if (trim(word, "0123456789.:%").empty()) {
      read.subject += "# ";
      read.value.append(word).push_back(' ');
    } else if (!contains(auxiliaries, word)) {
      read.subject.append(word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0)));
      read.subject.push_back(' ');
    }
  }
  read.value += is_denied ? "not" : "";
  return read;
}

claim claim_of(const fact& item) {
  auto read = item.subject.empty() ? claim_in_words(item.text) : claim{item.subject, item.value};
  auto place = item.place;
  if (place.scope == fact_scope::project_private)
    place.scope = fact_scope::project;
  read.subject += '@' + reach_of(place);
  return read;
}

}  // namespace

std::string reach_of(const fact_place& place) {
  using enum fact_scope;
  const auto scope = place.scope;
  const bool topic_is_target = is_path_scope(scope) || scope == tool || scope == machine;
  return format("{}/{}/{}", name(place.repo), name(scope), topic_is_target ? place.topic : "");
}

std::vector<std::pair<const fact*, const fact*>> find_contradictions(
    const std::vector<fact>& facts) {
  std::unordered_map<std::string, std::vector<std::pair<const fact*, std::string>>> by_subject;
  std::vector<std::pair<const fact*, const fact*>> pairs;
  for (const auto& item : facts) {
    if (!is_active(item) || item.task || item.place.shelf == fact_shelf::episodic)
      continue;
    auto [subject, value] = claim_of(item);
    auto& rivals = by_subject[std::move(subject)];
    for (const auto& [rival, rival_value] : rivals)
      if (rival_value != value && overlap(rival->applies_to, item.applies_to))
        pairs.emplace_back(rival, &item);
    if (rivals.size() < most_rivals)
      rivals.emplace_back(&item, std::move(value));
  }
  return pairs;
}

}  // namespace gitmem::facts
