#include <algorithm>
#include <map>
#include <set>

#include <re2/re2.h>

#include "config/embedded.hpp"
#include "pipeline/dream/lint/checks.hpp"
#include "pipeline/facts/repeats.hpp"

namespace gitmem::dream::lint {
namespace {

constexpr std::size_t ids_named = 3;
constexpr double days_counted_as_new = 30;
constexpr std::size_t fewest_for_a_share = 10;
constexpr double largest_healthy_share = 0.8;

/// The phrasing rules that a program can check.
struct phrasing {
  std::optional<std::size_t> longest;
  bool atomic = false;
};

phrasing phrasing_of(const facts::conventions& rules) {
  static const RE2 limit{R"((\d+)\s*char)"};
  phrasing wanted;
  for (const auto& rule : rules.phrasing) {
    const auto words = lower(rule);
    if (std::size_t longest = 0; RE2::PartialMatch(words, limit, &longest))
      wanted.longest = longest;
    wanted.atomic = wanted.atomic || contains(words, "atomic") || contains(words, "one sentence");
  }
  return wanted;
}

void check_phrasing(const survey& memory, findings& found) {
  static const RE2 second_sentence{R"(\pL{3}[.!?] \p{Lu})"};
  const auto wanted = phrasing_of(memory.rules);
  for (const auto& item : memory.active) {
    const auto report = [&](std::string_view remark) {
      found.push_back(about(item, lint_kind::convention, remark));
    };
    if (const auto length = count_characters(item.text); length > wanted.longest.value_or(length))
      report(format("has {} characters; CONVENTIONS.md allows {}", length, *wanted.longest));
    if (wanted.atomic && RE2::PartialMatch(item.text, second_sentence))
      report("has several sentences; CONVENTIONS.md asks for atomic facts");
    if (!memory.rules.vocabulary.empty())
      if (const auto reworded = apply_vocabulary(memory.rules, item.text); reworded != item.text)
        report(format("is not in the project's vocabulary, which would say: {}", reworded));
  }
}

void check_repeats(const survey& memory, findings& found) {
  for (const auto& [kept, repeated] : facts::find_repeats(memory.active, memory.where))
    found.push_back(about(*repeated, lint_kind::convention,
                          format("repeats {}; `gitmem merge` joins them", kept->id)));
}

std::string some_ids(const std::vector<const fact*>& facts) {
  strings ids;
  for (std::size_t n = 0; n < std::min(facts.size(), ids_named); ++n)
    ids.push_back(facts[n]->id);
  return one_line(join(ids, ", ")) + (facts.size() > ids_named ? ", …" : "");
}

bool is_durable(const fact* item) {
  return item->status == consolidation::stable && item->strength >= strength::stated && !item->task;
}

/// A project that has declared no topic of its own has no taxonomy to break.
void check_taxonomy(const survey& memory, findings& found) {
  std::set<std::string> declared{fact_place{}.topic};
  for (const auto& topic : memory.rules.topics)
    declared.insert({topic_name(topic.name), topic_name(fs::path{topic.name}.filename().string())});
  if (declared.size() == 1)
    return;
  std::map<std::string, std::vector<const fact*>> outside;
  std::map<std::string, std::size_t> new_inside;
  std::size_t new_facts = 0;
  for (const auto& item : memory.active) {
    if (item.place.scope != fact_scope::project)
      continue;
    const bool is_new = days_between(item.created, memory.where.now) <= days_counted_as_new;
    new_facts += is_new ? 1 : 0;
    if (!declared.contains(topic_name(item.place.topic)))
      outside[item.place.topic].push_back(&item);
    else if (is_new)
      ++new_inside[item.place.topic];
  }
  for (auto& [topic, facts] : outside) {
    found.push_back(
        {lint_kind::convention, format("topic '{}' is not declared in CONVENTIONS.md ({})",
                                       one_line(topic), some_ids(facts))});
    std::erase_if(facts, std::not_fn(is_durable));
    if (!facts.empty())
      found.push_back({lint_kind::schema_lock_in,
                       format("topic '{}' holds {} outside the taxonomy ({})", one_line(topic),
                              counted(facts.size(), "durable fact"), some_ids(facts))});
  }
  for (const auto& [topic, count] : new_inside)
    if (new_facts >= fewest_for_a_share &&
        static_cast<double>(count) > largest_healthy_share * static_cast<double>(new_facts))
      found.push_back(
          {lint_kind::schema_lock_in,
           format("{} of {} new facts went to topic '{}'; the taxonomy may be too narrow", count,
                  new_facts, one_line(topic))});
}

/// Equal for spellings that differ in letter case, separators or a plural.
std::string spelling_key(std::string_view label) {
  auto key = lower(label);
  std::erase_if(key, [](char c) { return contains(" -_", {&c, 1}); });
  if (key.size() > 3 && key.ends_with('s'))
    key.pop_back();
  return key;
}

void check_tags(const survey& memory, findings& found) {
  auto groups = config::embedded_lines("lint/tag-synonyms.txt");
  const auto& configured = memory.where.settings.synonyms;
  groups.insert(groups.end(), configured.begin(), configured.end());
  std::map<std::string, std::string> ideas;
  for (const auto group : groups)
    for (const auto word : split(group, ","))
      ideas[spelling_key(word)] = spelling_key(split(group, ",").front());

  std::map<std::string, std::set<std::string>> spellings;
  for (const auto& item : memory.active)
    for (const auto& label : item.tags)
      if (const auto key = spelling_key(label); !is_local(item.place))
        spellings[ideas.contains(key) ? ideas[key] : key].insert(one_line(label));
  for (const auto& [idea, labels] : spellings)
    if (labels.size() > 1)
      found.push_back({lint_kind::tag_drift, format("the tags '{}' name one idea",
                                                    join({labels.begin(), labels.end()}, "', '"))});
}

}  // namespace

void check_wording(const survey& memory, findings& found) {
  check_phrasing(memory, found);
  check_repeats(memory, found);
  check_taxonomy(memory, found);
  check_tags(memory, found);
}

}  // namespace gitmem::dream::lint
