#include <fnmatch.h>

#include "config/checkout.hpp"
#include "pipeline/facts/command_rules.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/recall/earlier_work.hpp"
#include "pipeline/recall/other_projects.hpp"
#include "pipeline/recall/playbooks.hpp"
#include "pipeline/recall/sources.hpp"
#include "pipeline/recall/traps.hpp"
#include "pipeline/shell/output.hpp"

namespace gitmem::recall {
namespace {

using storage::schema::key_type;

constexpr std::size_t most_per_key = 64;
constexpr std::size_t most_commands = 12;
constexpr std::size_t most_paths = 16;
constexpr std::size_t longest_path = 512;
constexpr ranking_effort for_a_command{.entries = 10, .rows_per_term = 200};

bool may_be_path(std::string_view word) {
  return word.size() < longest_path && word.find_first_of("./") != std::string_view::npos &&
         word.find_first_of(" \n:=") == std::string_view::npos && !word.starts_with('-') &&
         word != ".";
}

/// The files that the cue names, relative to the checkout.
strings paths_of(const cue& asked, const std::vector<shell::command>& commands,
                 const workspace& where) {
  strings paths;
  const auto add = [&](const fs::path& path) {
    if (paths.size() < most_paths)
      add_once(paths, within_checkout(path, where).value_or(""));
  };
  for (const auto& path : asked.paths)
    add(path);
  for (const auto& run : commands)
    for (const auto& argument : run.words)
      if (may_be_path(argument.text))
        add(fs::path{run.directory} / argument.text);
  for (const auto typed : split(head_bytes(asked.prompt, 4096), " \t\r\n`'\"(),?!@"))
    if (const auto word = typed.substr(0, typed.find_last_not_of(".:") + 1); may_be_path(word))
      add(word);
  return paths;
}

void offer_for_paths(selection& block, const strings& paths) {
  if (paths.empty())
    return;
  strings places = paths;
  for (const auto& path : paths)
    for (auto folder = fs::path{path}.parent_path(); !folder.empty(); folder = folder.parent_path())
      add_once(places, folder.native());
  places.emplace_back();
  std::vector<remark> found;
  for (const auto& place : places)
    for (auto& each :
         keyed_facts(block.stores, key_type::path, place, reason::path, most_per_key)) {
      each.trigger = place;
      found.push_back(std::move(each));
    }
  for (auto& each : keyed_facts(block.stores, key_type::glob, {}, reason::path, 4 * most_per_key)) {
    for (const auto& glob : each.item ? each.item->cues.paths : strings{})
      for (const auto& path : paths)
        if (::fnmatch(glob.c_str(), path.c_str(), 0) == 0)
          each.trigger = glob;
    if (!each.trigger.empty())
      found.push_back(std::move(each));
  }
  // Reading a file breaks no rule about it, and a dreamed fact may name one in passing.
  const bool only_looks = !block.asked.tool.empty() && !is_an_edit(block.asked);
  std::erase_if(found, [&](const remark& each) {
    return only_looks && each.item &&
           (facts::is_dreamed(*each.item) || contains(each.item->tags, facts::undone_tag));
  });
  block.offer_all(std::move(found));
}

/// The facts that may be about a command: by a trigger, in backticks, or by their words.
std::vector<remark> facts_near(const shell::command& run, const selection& block) {
  const auto inner = shell::innermost(run);
  strings programs;
  for (const auto* word = run.words.data(); word <= inner.data(); ++word) {
    add_once(programs, shell::program_name(word->text));
    add_once(programs, fs::path{word->text}.filename().native());
  }
  std::vector<remark> found;
  for (const auto& program : programs)
    append_all(found, keyed_facts(block.stores, key_type::program, program, reason::command,
                                  most_per_key));

  std::string words{shell::program_name(inner.front().text)};
  if (text::is_text_program(words))
    return found;
  if (inner.size() > 1 && inner[1].text.size() < longest_path && !inner[1].text.starts_with('-'))
    words += ' ' + inner[1].text;
  words.append(" ").append(facts::activity_of(run));
  const auto has_no_trigger = [](const storage::entry& item) {
    const auto* held = std::get_if<fact>(&item);
    return held != nullptr && held->cues.commands.empty();
  };
  for (auto& each :
       rank_entries(block.stores, text::parse_names(words), for_a_command, has_no_trigger))
    found.push_back(remark_of(std::move(each), reason::command));
  return found;
}

bool is_brought_by(const fact& item, const shell::command& run) {
  // Started another way, or in another folder, the same program may well work.
  if (item.kind == fact_kind::fix && facts::is_dreamed(item) && !item.cues.commands.empty() &&
      (!run.variables.empty() ||
       !(item.cues.commands.front() + ' ').starts_with(run.words.front().text + ' ')))
    return false;
  if (!item.cues.commands.empty())
    return shell::is_triggered(item.cues, {run});
  // These come with their file or their error, or tell of the project and not of how to work in it.
  const bool has_another_moment = facts::is_dreamed(item) || is_path_scope(item.place.scope) ||
                                  item.task || item.kind == fact_kind::code ||
                                  item.kind == fact_kind::decision ||
                                  contains(item.tags, facts::undone_tag);
  return !has_another_moment && (facts::speaks_of(item.text, run) || facts::governs(item, run));
}

void offer_for_commands(selection& block, const std::vector<shell::command>& commands) {
  std::vector<remark> brought;
  strings seen;
  bool is_set_up = false;
  for (const auto& run : commands) {
    if (seen.size() == most_commands || contains(seen, run.text()))
      continue;
    seen.push_back(run.text());
    is_set_up =
        is_set_up || contains(names("source", ".", "export", "conda"), run.words.front().text);
    for (auto& each : facts_near(run, block))
      if (each.item && is_brought_by(*each.item, run) &&
          !(is_set_up && each.item->kind == fact_kind::fix))
        brought.push_back(std::move(each));
  }
  std::ranges::stable_partition(
      brought, [](const remark& each) { return each.item && each.item->kind == fact_kind::rule; });
  block.offer_all(std::move(brought));
}

/// Returns whether a fact answers it.
bool offer_for_error(selection& block, std::string_view output) {
  const auto before = block.fact_count();
  for (const auto& signature : shell::error_signatures(output))
    block.offer_all(
        keyed_facts(block.stores, key_type::error, signature, reason::error, most_per_key));
  if (block.fact_count() == before && block.asked.prompt.empty())
    offer_by_words(block, join(shell::error_lines(output), "\n"), strictness::error);
  return block.fact_count() > before;
}

void offer_procedures(selection& block, const strings& paths) {
  for (const auto& index : block.stores)
    for (auto& known : read_procedures(index.repo()))
      if (auto trigger = known.triggers.first_met(block.asked, paths);
          trigger && !known.steps.empty())
        block.offer({.why = reason::procedure,
                     .id = std::move(known.id),
                     .text = join(known.steps, "\n"),
                     .title = std::move(known.title),
                     .source = std::move(known.path),
                     .repo = known.repo,
                     .trigger = std::move(*trigger)});
}

void offer_skill(selection& block, const skill& routing) {
  auto contents = resolve(routing, block.stores, block.where);
  for (auto& hint : contents.hints)
    block.offer({.why = reason::skill,
                 .id = format("skill:{}#{:x}", routing.name, stable_hash(hint)),
                 .text = std::move(hint),
                 .title = routing.name,
                 .source = routing.path,
                 .repo = routing.repo,
                 .skill = routing.name});
  block.offer_all(std::move(contents.facts));
}

/// Those that the prompt calls by name come first.
std::vector<skill> active_skills(const selection& block, const strings& paths) {
  const auto& settings = block.where.settings;
  auto skills = settings.skills_enabled ? skills_in(block.stores) : std::vector<skill>{};
  const auto is_called = [&](const skill& each) { return each.is_called_in(block.asked.prompt); };
  std::erase_if(skills, [&](const skill& each) {
    return !each.can_activate() ||
           (!is_called(each) && !each.triggers.first_met(block.asked, paths));
  });
  std::ranges::stable_partition(skills, is_called);
  keep_first(skills, static_cast<std::size_t>(settings.max_concurrent_skills));
  return skills;
}

}  // namespace

std::optional<std::string> within_checkout(const fs::path& path, const workspace& where) {
  const auto inside = [&](const fs::path& whole) {
    return whole.lexically_relative(where.project.checkout).string();
  };
  auto relative = inside((where.cwd / path).lexically_normal());
  // An agent may reach the checkout through a link, as macOS's `/tmp` is, or in other letter case.
  if (path.is_absolute() && relative.starts_with(".."))
    relative = inside(config::resolved(path));
  if (relative.empty() || relative.starts_with(".."))
    return std::nullopt;
  return std::string{trim(relative == "." ? "" : relative, "/")};
}

bool is_an_edit(const cue& asked) {
  const auto tool = lower(asked.tool);
  return !asked.written.empty() || contains(tool, "edit") || contains(tool, "write") ||
         contains(tool, "patch");
}

void offer_cued(selection& block, strictness level) {
  const auto& asked = block.asked;
  const auto commands = shell::parse(asked.command);
  const auto paths = paths_of(asked, commands, block.where);
  // A log that a command only prints is not that command's failure.
  const bool runs_something = std::ranges::any_of(commands, [](const shell::command& run) {
    return !text::is_text_program(shell::program_name(run.words.front().text));
  });
  std::string_view error;
  if (asked.when == moment::failure || (runs_something && shell::shows_failure(asked.output)))
    error = asked.output;
  else if (contains(asked.prompt, ": "))
    error = asked.prompt;
  const bool has_fix = !error.empty() && offer_for_error(block, error);
  if (!has_fix && !error.empty() && asked.prompt.empty())
    offer_earlier_cure(block, error);
  offer_traps(block, commands);
  offer_for_commands(block, commands);
  offer_procedures(block, paths);
  for (const auto& routing : active_skills(block, paths))
    offer_skill(block, routing);
  if (!asked.prompt.empty())
    offer_by_words(block, request_in(asked.prompt), level);
  offer_for_paths(block, paths);
  offer_from_other_projects(block, has_fix ? "" : error);
}

}  // namespace gitmem::recall
