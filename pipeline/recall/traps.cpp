#include "pipeline/recall/traps.hpp"

#include <cctype>

#include "pipeline/facts/lessons.hpp"
#include "pipeline/shell/flags.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t most_traps = 128;
constexpr std::size_t most_bytes_searched = 64 << 10;

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// What stands in backticks, and what is plainly a call: `eval()` stands for any `eval(`.
strings code_in(std::string_view text) {
  constexpr std::size_t shortest = 3;
  strings pieces;
  bool quoted = text.starts_with('`');
  for (const auto stretch : split(text, "`")) {
    const bool is_code = std::exchange(quoted, !quoted);
    for (const auto piece : is_code ? std::vector{trim(stretch)} : split(stretch, " ,;"))
      if (const auto call = piece.find("()");
          piece.size() >= shortest && call != 0 && (is_code || call != std::string_view::npos))
        add_once(pieces, piece.substr(0, call == std::string_view::npos ? call : call + 1));
  }
  return pieces;
}

/// As whole names, so that `eval(` is not in `literal_eval(`, nor `--force` in
/// `--force-with-lease`.
bool stands_in(std::string_view text, std::string_view code) {
  for (auto at = text.find(code); at != std::string_view::npos; at = text.find(code, at + 1)) {
    const auto end = at + code.size();
    const bool starts =
        at == 0 || !is_name_character(code.front()) || !is_name_character(text[at - 1]);
    const bool ends = end == text.size() || !is_name_character(code.back()) ||
                      (!is_name_character(text[end]) && text[end] != '-');
    if (starts && ends)
      return true;
  }
  return false;
}

}  // namespace

void offer_traps(selection& block, const std::vector<shell::command>& commands) {
  const auto work = head_bytes(
      block.asked.written.empty() ? block.asked.command : block.asked.written, most_bytes_searched);
  if (work.empty())
    return;
  const auto is_done = [&](std::string_view code) {
    return stands_in(work, code) || std::ranges::any_of(shell::respelled_for(code, commands),
                                                        [&](const shell::command& run) {
                                                          return stands_in(run.text(), code);
                                                        });
  };
  std::vector<remark> sprung;
  for (auto& each : keyed_facts(block.stores, storage::schema::key_type::topic,
                                facts::anti_pattern_topic, reason::command, most_traps)) {
    // A command that a fact has triggers for is judged by those, which know what complies.
    if (!each.item || contains(each.item->tags, facts::undone_tag) ||
        (block.asked.written.empty() && !each.item->cues.commands.empty()))
      continue;
    const std::string_view text = each.item->text;
    for (auto& code : code_in(text.substr(0, text.find(facts::rule_mark))))
      if (is_done(code))
        each.trigger = std::move(code);
    if (!each.trigger.empty())
      sprung.push_back(std::move(each));
  }
  block.offer_all(std::move(sprung));
}

}  // namespace gitmem::recall
