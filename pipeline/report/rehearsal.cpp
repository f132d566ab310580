#include "pipeline/report/rehearsal.hpp"

#include <map>

#include "pipeline/recall/remark.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::report {

std::string spelled_out(const std::string& reason, const strings& texts) {
  const auto colon = reason.find(':');
  const auto code = from_name<recall::reason>(reason.substr(0, colon));
  if (colon == std::string::npos ||
      (code != recall::reason::words && code != recall::reason::error))
    return reason;
  std::map<std::string, std::string, std::less<>> spellings;
  for (const auto& text : texts)
    storage::visit_tokens(text, [&](const storage::token& each) {
      spellings.emplace(each.term, text.substr(each.begin, each.end - each.begin));
    });
  strings words;
  for (const auto term : split(std::string_view{reason}.substr(colon + 1), ",")) {
    const auto found = spellings.find(term);
    add_once(words, found == spellings.end() ? std::string{term} : found->second);
  }
  return reason.substr(0, colon + 1) + join(words, ",");
}

result<recall::injection> rehearse(const cue& asked, const workspace& where) {
  GITMEM_TRY(auto told, recall::rehearse_cue(asked, where));
  for (auto* verdicts : {&told.said, &told.near_misses})
    for (auto& each : *verdicts)
      each.reason =
          spelled_out(each.reason, {asked.prompt, asked.output, asked.command, each.text});
  return told;
}

result<opening_block> read_opening_block(const source& from) {
  GITMEM_TRY(const auto told, recall::rehearse_cue({.when = moment::session_start}, from.where));
  opening_block block{.tokens = estimate_tokens(told.block)};
  for (const auto& said : told.said) {
    auto card = card_with_id(said.id, from);
    auto choices = card ? choices_for(*card) : std::vector<choice>{};
    block.lines.push_back(
        {said.id, card ? card->text : said.text, said.reason, std::move(card), std::move(choices)});
  }
  return block;
}

}  // namespace gitmem::report
