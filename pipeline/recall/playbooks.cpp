#include "pipeline/recall/playbooks.hpp"

#include <fnmatch.h>
#include <re2/re2.h>

#include "pipeline/shell/flags.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t most_facts_loaded = 200;
constexpr std::size_t most_facts_searched = 5;
constexpr double least_relevance = 0.5;

bool is_found(const std::string& pattern, std::string_view text) {
  if (pattern.empty() || text.empty())
    return false;
  // Most are plain words, and compiling an expression costs more than the rest of a hook's work.
  if (pattern.find_first_of(R"(\.^$*+?{}[]|())") == std::string::npos &&
      count_characters(pattern) == pattern.size())
    return contains(lower(text), lower(pattern));
  return RE2::PartialMatch({text.data(), text.size()}, RE2{"(?i)" + pattern, RE2::Quiet});
}

bool is_found_respelled(const std::string& pattern, std::string_view line) {
  return contains(pattern, "-") &&
         std::ranges::any_of(
             shell::respelled_for(pattern, shell::parse(line)),
             [&](const shell::command& run) { return is_found(pattern, run.text()); });
}

playbook read_head(const text::document& read, const repo_ref& repo, const std::string& path) {
  playbook head{.id = read.value("id", path),
                .title = read.title.empty() ? fs::path{path}.stem().string() : read.title,
                .path = path,
                .repo = repo.kind};
  for (const auto& [key, value] : read.entries("triggers")) {
    if (key == "command")
      head.triggers.commands.push_back(value);
    else if (key == "pattern")
      head.triggers.patterns.push_back(value);
    else if (key == "file")
      for (const auto glob : split(value, "|"))
        head.triggers.globs.emplace_back(trim(glob));
  }
  return head;
}

template <class Playbook, class Read>
std::vector<Playbook> read_folder(const repo_ref& repo, std::string_view folder, Read read) {
  std::vector<Playbook> found;
  for (const auto& file : storage::list_files(repo.root / folder, ".md")) {
    const auto path = format("{}/{}", folder, file);
    const auto parsed = text::document::parse(text::read_document(repo.root / path));
    found.push_back(read(read_head(parsed, repo, path), parsed));
  }
  return found;
}

void load(const std::string& typed, const storage::index_reader& index, skill_contents& contents) {
  const auto path = fs::path{typed}.lexically_normal().string();
  const auto place = storage::place_of(index.repo().kind, path);
  if (!place || place->scope == fact_scope::project_secret || !is_active(fact{.place = *place})) {
    contents.blocked_paths.push_back(typed);
  } else if (!storage::stamp_of(index.repo().root / storage::as_saved(index.repo().root, path))) {
    contents.missing_paths.push_back(typed);
  } else {
    for (auto& found : keyed_facts({&index, 1}, storage::schema::key_type::topic, place->topic,
                                   reason::skill, most_facts_loaded))
      if (found.source == path)
        contents.facts.push_back(std::move(found));
  }
}

void search(const std::string& words, text::indexes stores, const workspace& where,
            skill_contents& contents) {
  const auto is_fact = [](const storage::entry& item) {
    return std::holds_alternative<fact>(item);
  };
  for (auto& found :
       rank_entries(stores, text::parse_search(words, where), {most_facts_searched}, is_fact))
    if (found.relevance >= least_relevance)
      contents.facts.push_back(remark_of(std::move(found), reason::skill));
}

}  // namespace

std::optional<std::string> playbook_triggers::first_met(const cue& asked,
                                                        const strings& paths) const {
  const auto call = format("{} {}", asked.tool, asked.command);
  for (const auto& pattern : commands)
    if (is_found(pattern, trim(call)) ||
        (pattern.starts_with('^') && is_found(pattern, asked.command)) ||
        is_found_respelled(pattern, asked.command))
      return pattern;
  for (const auto& pattern : patterns)
    if (is_found(pattern, asked.prompt))
      return pattern;
  for (const auto& glob : globs)
    for (const auto& path : paths)
      if (::fnmatch(glob.c_str(), path.c_str(), 0) == 0)
        return glob;
  return std::nullopt;
}

bool skill::is_called_in(std::string_view prompt) const {
  if (!contains(prompt, "@"))
    return false;
  const auto call = lower(format("@skill:{}", name));
  return std::ranges::any_of(split(prompt), [&](std::string_view word) {
    return lower(trim(word, ",.;:!?()[]\"'`")) == call;
  });
}

std::vector<procedure> read_procedures(const repo_ref& repo) {
  return read_folder<procedure>(repo, "procedures", [](playbook head, const text::document& read) {
    return procedure{std::move(head), read.lines("steps")};
  });
}

std::vector<skill> read_skills(const repo_ref& repo) {
  return read_folder<skill>(repo, "skills", [](playbook head, const text::document& read) {
    const std::string stem = fs::path{head.path}.stem();
    const auto status = lower(read.value("skill_status", read.value("ss")));
    return skill{
        std::move(head), read.value("name", stem), read.value("version", read.value("v", "1")),
        from_name<skill_status>(status).value_or(skill_status::active), read.entries("retrieval")};
  });
}

std::vector<skill> skills_in(text::indexes stores) {
  std::vector<skill> all;
  for (const auto& index : stores)
    append_all(all, read_skills(index.repo()));
  std::ranges::stable_sort(all, std::greater{}, [](const skill& each) {
    return std::tuple{each.can_activate(), each.repo == repo_kind::project, each.version.size(),
                      each.version};
  });
  std::vector<skill> distinct;
  for (auto& each : all)
    if (!contains(distinct, each.name, &skill::name))
      distinct.push_back(std::move(each));
  return distinct;
}

skill_contents resolve(const skill& routing, text::indexes stores, const workspace& where) {
  const auto own = std::ranges::find(
      stores, routing.repo, [](const storage::index_reader& index) { return index.repo().kind; });
  skill_contents contents;
  int followed = 0;
  for (const auto& [directive, value] : routing.directives) {
    if (++followed > where.settings.max_directives_per_skill)
      contents.unsupported.push_back(
          format("{}: {} (past skills.max_directives_per_skill)", directive, value));
    else if (directive == "hint")
      contents.hints.push_back(value);
    else if (directive == "load" || (directive == "search" && value.ends_with(".md")))
      load(value, *own, contents);
    else if (directive == "search")
      search(value, stores, where, contents);
    else
      contents.unsupported.push_back(format("{}: {}", directive, value));
  }
  for (auto& found : contents.facts)
    found.skill = routing.name;
  return contents;
}

}  // namespace gitmem::recall
