#include "pipeline/dream/finish/task_classes.hpp"

#include <algorithm>

#include "pipeline/recall/playbooks.hpp"
#include "pipeline/text/documents.hpp"

namespace gitmem::dream::finish {
namespace {

/// Each class is four committed files.
constexpr std::size_t most_classes = 20;

strings classes_named_by(const recall::procedure& procedure, const repo_ref& repo) {
  const auto read = text::document::parse(text::read_document(repo.root / procedure.path));
  auto listed = format("{},{}", read.value("task_classes"), read.value("task_class"));
  for (const auto& [key, value] : read.entries("triggers"))
    if (key == "task_class")
      listed += ',' + value;
  strings named;
  for (const auto word : split(listed, ",| []\""))
    add_once(named, topic_name(word));
  return named;
}

bool is_filed_under(const fact& item, std::string_view task_class) {
  auto labels = split(task_class, ".");
  labels.push_back(task_class);
  return std::ranges::any_of(labels, [&](std::string_view label) {
    return lower(item.place.topic) == label || contains(item.tags, label);
  });
}

/// Whether the fact's words, commands or files would set the procedure off.
bool sets_off(const fact& item, const recall::procedure& procedure) {
  auto paths = item.cues.paths;
  if (item.anchor)
    paths.push_back(item.anchor->path);
  if (item.place.scope == fact_scope::file)
    paths.push_back(decode_scope_path(item.place.topic));
  const cue asked{.prompt = item.text,
                  .command = format("{} {}", join(item.cues.commands, " "), item.text)};
  return procedure.triggers.first_met(asked, paths).has_value();
}

}  // namespace

std::map<std::string, selection> sort_into_classes(const std::vector<fact>& facts,
                                                   const repo_ref& repo) {
  std::map<std::string, std::vector<recall::procedure>> classes;
  for (const auto& procedure : recall::read_procedures(repo))
    for (const auto& named : classes_named_by(procedure, repo))
      if (named != "general" && (classes.size() < most_classes || classes.contains(named)))
        classes[named].push_back(procedure);

  std::map<std::string, selection> sorted;
  for (const auto& item : facts) {
    sorted["general"].push_back(&item);
    for (const auto& [named, procedures] : classes)
      if (is_filed_under(item, named) ||
          std::ranges::any_of(procedures, [&](const auto& each) { return sets_off(item, each); }))
        sorted[named].push_back(&item);
  }
  return sorted;
}

}  // namespace gitmem::dream::finish
