#include "pipeline/facts/needs.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "pipeline/facts/eligibility.hpp"
#include "pipeline/shell/command.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/prose.hpp"
#include "storage/checkout/checkout_files.hpp"
#include "storage/os/process.hpp"

namespace gitmem::facts {
namespace {

constexpr std::size_t most_needs = 4;
constexpr std::size_t longest_text_checked = 2000;

/// Where a task runner's tasks are defined.
std::vector<std::string_view> task_files_of(std::string_view runner) {
  if (text::package_manager.is(runner))
    return {"package.json"};
  if (runner == "make")
    return {"Makefile", "GNUmakefile"};
  if (runner == "just")
    return {"justfile", "Justfile"};
  if (runner == "mise")
    return {"mise.toml", ".mise.toml"};
  return runner == "task" ? split("Taskfile.yml Taskfile.yaml") : std::vector<std::string_view>{};
}

strings needs_of_command(const shell::command& run) {
  strings needs;
  add_once(needs, run.directory);
  const auto& words = run.words;
  const auto task = words.size() > 2 && words[1].text == "run" ? 2U : 1U;
  if (task < words.size())
    for (const auto file : task_files_of(words.front().text))
      needs.push_back(format("{0}#{1}{2}{1}", (fs::path{run.directory} / file).string(),
                             file == "package.json" ? "\"" : "", words[task].text));
  return needs;
}

strings identifiers_in(std::string_view text) {
  static const RE2 identifier{
      R"((?:^|[\s`(])([A-Za-z]\w*(?:_\w+|[a-z][A-Z]\w*))(\(\)|`|[\s,;:]|\.?$|\. ))"};
  strings found;
  re2::StringPiece rest{text.data(), text.size()};
  // Outside backticks, `GitHub` and `TypeScript` are the names of products.
  for (std::string word, after; RE2::FindAndConsume(&rest, identifier, &word, &after);)
    if (after == "`" || after == "()" || contains(word, "_"))
      add_once(found, word);
  return found;
}

/// Documents go on naming what the code has lost.
std::string need_of_identifier(const std::string& name, const workspace& where) {
  const auto files = storage::ask_git({"grep", "-lIFwz", "-e", name, "--", ":!*.md"},
                                      where.project.checkout, where.env)
                         .value_or("");
  return files.empty() ? "" : format("{}#{}", files.substr(0, files.find('\0')), name);
}

}  // namespace

void note_needs(fact& item, const workspace& where) {
  const auto& checkout = where.project.checkout;
  if (item.place.repo != repo_kind::project || item.anchor || item.task || checkout.empty() ||
      item.text.size() > longest_text_checked)
    return;
  auto named = item.cues.paths;
  for (const auto& code : text::code_spans(item.text))
    for (const auto& run : shell::parse(code)) {
      append_all(named, needs_of_command(run));
      for (const auto& word : run.words)
        if (contains(word.text, "/") || text::source_file.is(word.text))
          add_once(named, (fs::path{run.directory} / word.text).lexically_normal().string());
    }
  auto& needs = item.cues.needs = {};
  for (const auto& need : named)
    if (needs.size() < most_needs && need.find_first_of("/~") != 0 && !need.starts_with("..") &&
        need != "." && has_needed(need, checkout) &&
        storage::is_committed(need.substr(0, need.find('#')), checkout, where.env))
      add_once(needs, need);
  // What an error message names is not the project's.
  for (const auto& name : item.kind == fact_kind::fix ? strings{} : identifiers_in(item.text))
    if (needs.size() < most_needs)
      add_once(needs, need_of_identifier(name, where));
}

void follow_moved_needs(fact& item, const workspace& where) {
  for (auto& need : item.cues.needs) {
    const auto name = need.substr(need.find('#') + 1);
    if (contains(need, "#") && !has_needed(need, where.project.checkout) &&
        contains(identifiers_in('`' + name + '`'), name))
      if (auto moved = need_of_identifier(name, where); !moved.empty())
        need = std::move(moved);
  }
}

}  // namespace gitmem::facts
