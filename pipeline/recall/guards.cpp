#include "pipeline/recall/guards.hpp"

#include <cctype>

#include <fnmatch.h>
#include <re2/re2.h>

#include "pipeline/shell/flags.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_passages.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::recall {
namespace {

bool continues_word(std::string_view text, std::size_t at) {
  return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 ||
                              text[at] == '-' || text[at] == '_');
}

bool has_words_in_a_row(std::string_view text, std::string_view words) {
  for (auto at = text.find(words); at != std::string_view::npos; at = text.find(words, at + 1))
    if (!continues_word(text, at - 1) && !continues_word(text, at + words.size()))
      return true;
  return false;
}

/// In `curl * | sh` the bar is a pipe. As an expression it would refuse every `curl`.
bool is_glob(std::string_view pattern) {
  return !contains(pattern, ".*") &&
         replace_all(pattern, " | ", " ").find_first_of(R"(\^$+?{}[]|())") == std::string::npos;
}

bool takes_messages(const shell::command& run) {
  return run.words.front().text == "git" || run.words.front().text == "gh";
}

bool is_message(std::string_view previous, std::string_view word) {
  constexpr auto flags = names("-m", "-am", "--message", "--title", "--body", "--grep");
  return std::ranges::any_of(flags, [&](std::string_view flag) {
    return previous == flag || (word.starts_with(flag) && contains(word, " "));
  });
}

std::string_view without_final_comment(std::string_view line) {
  const auto hash = line.rfind(" #");
  const bool is_comment =
      hash != std::string_view::npos && line.find_first_of("\"'\n", hash) == std::string_view::npos;
  return is_comment ? line.substr(0, hash) : line;
}

bool only_shows_text(const shell::command& run, std::string_view pattern) {
  const auto program = shell::program_name(run.words.front().text);
  return text::is_text_program(program) && !has_words_in_a_row(pattern, program);
}

/// The spellings of a command line that a guard is tried on: the line, each command, and each
/// command inside its runners. None has what is only quoted, such as the arguments of `echo` or a
/// commit's message.
strings spellings_of(std::string_view typed, const std::vector<shell::command>& commands,
                     std::string_view pattern) {
  const auto is_text = [&](const shell::command& run) { return only_shows_text(run, pattern); };
  const bool text_is_run = std::ranges::any_of(
      commands, [&](const shell::command& run) { return run.filters && !is_text(run); });
  // What follows `<<` is a document, which matters only if a program takes it as commands.
  const auto runs_no_text = [&](const shell::command& run) {
    return is_text(run) || takes_messages(run);
  };
  auto rest = without_final_comment(
      std::ranges::all_of(commands, runs_no_text) ? typed.substr(0, typed.find("<<")) : typed);
  strings spellings(1);
  const auto blank_out = [&](std::string_view word) {
    if (const auto at = rest.find(word); at != std::string_view::npos) {
      spellings.front() += rest.substr(0, at);
      rest.remove_prefix(at + word.size());
    }
  };
  for (const auto& run : commands) {
    strings kept;
    std::string_view previous;
    for (const auto& word : run.words) {
      if ((!kept.empty() && is_text(run) && !text_is_run) ||
          (takes_messages(run) && is_message(previous, word.text)))
        blank_out(word.typed);
      else
        kept.push_back(word.text);
      previous = word.text;
    }
    spellings.push_back(join(kept, " "));
    if (const auto runners = std::ssize(run.words) - std::ssize(shell::innermost(run)); runners > 0)
      spellings.push_back(join({kept.begin() + runners, kept.end()}, " "));
  }
  spellings.front() += rest;
  return spellings;
}

std::vector<remark> guards_in_files(const repo_ref& repo, timestamp now) {
  const auto kept_out = storage::graveyard::read(repo, now).value_or(storage::graveyard{});
  std::vector<remark> guards;
  for (const auto& path : storage::list_fact_files(repo)) {
    const auto place = storage::place_of(repo.kind, path);
    if (!place || place->scope == fact_scope::project_secret)
      continue;
    const auto content =
        storage::read_file(repo.root / storage::as_saved(repo.root, path)).value_or("");
    if (contains(content, R"("guard")"))
      for (const auto& each : storage::passages_of(content))
        if (const auto item = storage::decode_fact(each.fact_line, *place);
            item && !item->guard.empty() && is_active(*item) && !kept_out.hides(*item))
          guards.push_back({.why = reason::command,
                            .id = item->id,
                            .text = item->text,
                            .source = path,
                            .repo = repo.kind,
                            .item = *item});
  }
  return guards;
}

}  // namespace

bool guard_matches(const std::string& pattern, std::string_view command_line) {
  if (trim(pattern).empty())
    return false;
  const auto commands = shell::parse(command_line);
  auto spellings = spellings_of(command_line, commands, pattern);
  if (pattern.find_first_of(R"(\^$*+?{}[]|())") == std::string::npos)
    return std::ranges::any_of(commands,
                               [&](const auto& run) { return shell::matches(pattern, run); }) ||
           std::ranges::any_of(spellings, [&](const std::string& text) {
             return has_words_in_a_row(lower(text), lower(one_line(pattern)));
           });

  for (const auto& run : shell::respelled_for(pattern, commands))
    append_all(spellings, spellings_of(run.text(), {run}, pattern));
  if (is_glob(pattern))
    return std::ranges::any_of(spellings, [&](const std::string& text) {
      return ::fnmatch(format("{}*", pattern).c_str(), text.c_str(), FNM_CASEFOLD) == 0;
    });
  const RE2 expression{"(?i)" + pattern, RE2::Quiet};
  return std::ranges::any_of(
      spellings, [&](const std::string& text) { return RE2::PartialMatch(text, expression); });
}

std::vector<remark> refusing_rules(const cue& asked, const workspace& where,
                                   text::indexes current) {
  vetting checks{asked, where};
  std::vector<remark> refusing;
  for (const auto kind : all_of<repo_kind>()) {
    if (asked.command.empty() || (kind == repo_kind::project && !where.has_project()))
      continue;
    const auto index = std::ranges::find(
        current, kind, [](const storage::index_reader& each) { return each.repo().kind; });
    const bool is_indexed = index != current.end();
    auto guards = is_indexed ? keyed_facts({&*index, 1}, storage::schema::key_type::guard, {},
                                           reason::command, storage::index_reader::unlimited)
                             : guards_in_files(where.repo(kind), where.now);
    for (auto& rule : guards)
      if (rule.item && guard_matches(rule.item->guard, asked.command) && !checks.objection(rule)) {
        rule.trigger = "guard";
        refusing.push_back(std::move(rule));
      }
  }
  return refusing;
}

}  // namespace gitmem::recall
