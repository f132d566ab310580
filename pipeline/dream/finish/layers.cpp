#include "pipeline/dream/finish/layers.hpp"

#include <algorithm>
#include <map>

#include <re2/re2.h>

#include "pipeline/dream/finish/summaries.hpp"
#include "pipeline/dream/finish/task_classes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::dream::finish {
namespace {

constexpr std::string_view layers_folder = "context/layers";
constexpr std::size_t most_facts_a_topic = 12;
constexpr std::size_t header_tokens = 25;

/// A layer's file name and content.
using layer_files = std::map<std::string, std::string>;

enum class layer { digest, numeric, temporal, narrative };
constexpr auto names_of(layer) {
  return names("digest", "numeric", "temporal", "narrative");
}
constexpr auto titles =
    names("Memory Digest", "Numeric Memory", "Temporal Memory", "Narrative Memory");

selection matching(selection facts, const RE2& pattern) {
  std::erase_if(facts, [&](const fact* item) { return !RE2::PartialMatch(item->text, pattern); });
  return facts;
}

selection select(layer kind, const selection& facts) {
  static const RE2 number{R"(\b\d)"};
  static const RE2 time_word{
      R"((?i)\b(\d{4}-\d\d|before|after|since|until|during|every|deadline|today|yesterday|)"
      R"((mon|tues|wednes|thurs|fri|satur|sun)days?|(minute|hour|day|week|month|year)s?|)"
      R"((hour|dai|night|week|month|year)ly)\b)"};
  if (kind == layer::numeric)
    return matching(facts, number);
  if (kind != layer::temporal)
    return facts;
  const auto timed = matching(facts, time_word);
  return timed.empty() ? facts : timed;
}

std::string bullet(layer kind, const fact& item) {
  const auto label = kind == layer::digest     ? one_line(item.place.topic) + ": "
                     : kind == layer::temporal ? iso_date(item.created) + ": "
                                               : "";
  return format("- {}{} [id:{}]\n", label, fact_text(item.text), one_line(item.id));
}

/// Trust decides what fits the cap; a narrative then goes by topic, and a timeline by date.
std::string render(layer kind, const selection& facts, timestamp now) {
  std::map<std::string, strings> sections;
  std::size_t tokens = header_tokens;
  for (const auto* item : select(kind, facts)) {
    const auto section = kind == layer::narrative ? format("\n## {}\n", one_line(item->place.topic))
                         : kind == layer::temporal ? iso_date(item->created)
                                                   : "";
    const auto line = bullet(kind, *item);
    auto& lines = sections[section];
    const auto cost = estimate_tokens(lines.empty() ? section + line : line);
    if (tokens + cost <= layer_tokens &&
        (kind != layer::narrative || lines.size() < most_facts_a_topic)) {
      lines.push_back(line);
      tokens += cost;
    }
  }
  auto text = format("# {}\n\ngenerated_at: {}\nsource_fact_count: {}\n\n",
                     titles.at(static_cast<std::size_t>(kind)), iso_time(now), facts.size());
  for (const auto& [section, lines] : sections)
    text += (kind == layer::narrative && !lines.empty() ? section : "") + join(lines, "");
  return text;
}

/// The stored layer files of each class, by their paths from the repo.
std::map<std::string, strings> stored_layers(const repo_ref& repo) {
  static const RE2 dated_layer{R"((.+)-\d{4}-\d\d-\d\d/(?:digest|numeric|temporal|narrative)\.md)"};
  std::map<std::string, strings> by_class;
  for (const auto& file :
       storage::list_files(repo.root / layers_folder, ".md", storage::depth::recursive))
    if (std::string task_class; RE2::FullMatch(file, dated_layer, &task_class))
      by_class[task_class].push_back(format("{}/{}", layers_folder, file));
  return by_class;
}

void refresh_class(const std::string& task_class, const selection& facts, const strings& stored,
                   const workspace& where, std::vector<operation>& writes) {
  layer_files wanted;
  if (!facts.empty())
    for (const auto kind : all_of<layer>())
      wanted[format("{}.md", name(kind))] = render(kind, facts, where.now);
  const auto is_current = [&](const std::string& path) {
    return says_the_same(storage::read_file(where.repo().root / path).value_or(""),
                         wanted.at(fs::path{path}.filename()));
  };
  if (stored.size() == wanted.size() && std::ranges::all_of(stored, is_current))
    return;
  const auto folder = format("{}/{}-{}/", layers_folder, task_class, iso_date(where.now));
  for (const auto& path : stored)
    if (wanted.empty() || !path.starts_with(folder))
      writes.emplace_back(remove_file{path});
  for (auto& [file, content] : wanted)
    put_if_changed(where.repo(), folder + file, std::move(content), writes);
}

}  // namespace

void refresh_layers(const std::vector<fact>& leading, const workspace& where,
                    std::vector<operation>& writes) {
  auto classes = sort_into_classes(leading, where.repo());
  auto stored = stored_layers(where.repo());
  for (const auto& [task_class, paths] : stored)
    classes.try_emplace(task_class);
  for (const auto& [task_class, facts] : classes)
    refresh_class(task_class, facts, stored[task_class], where, writes);
}

}  // namespace gitmem::dream::finish
