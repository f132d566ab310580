#include "pipeline/facts/quotations.hpp"

#include <algorithm>

#include "pipeline/text/words.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::facts {
namespace {

constexpr std::size_t longest_passage = 400;

std::size_t shared_words(std::string_view said, const strings& wanted) {
  return text::count_shared(wanted, text::all_terms_in(said));
}

std::string_view said_in(const event& item) {
  return item.command.empty() ? item.content : item.command;
}

}  // namespace

result<std::vector<quotation>> search_source(const fact& item, const repo_ref& repo) {
  std::vector<quotation> found;
  const auto file = storage::find_session(repo, item.from.session);
  if (!file)
    return found;
  GITMEM_TRY(const auto source, storage::read_session(repo, *file));
  const auto wanted = text::all_terms_in(item.text);
  auto most = wanted.size() / 2;
  for (std::size_t n = 0; n < source.events.size(); ++n) {
    const auto& said = source.events[n];
    if (const auto shared = shared_words(said_in(said), wanted); shared > most) {
      most = shared;
      found = {{{file->id, n, said.time == timestamp{} ? source.meta.started : said.time,
                 source.meta.tool},
                said.role,
                best_passage(said_in(said), item.text)}};
    }
  }
  return found;
}

result<quotation> quote(const evidence& source, const fact& item, const repo_ref& repo) {
  quotation quoted{source};
  const auto take = [&](std::size_t number, const event& said) -> result<void> {
    if (number == source.event)
      quoted = {source, said.role, best_passage(said_in(said), item.text)};
    return {};
  };
  if (const auto file = storage::find_session(repo, source.session))
    GITMEM_CHECK(storage::visit_session(repo, *file, {[](const session_meta&) {}, take}));
  return quoted;
}

std::string best_passage(std::string_view content, std::string_view fact_text) {
  if (count_characters(content) <= longest_passage)
    return one_line(content);
  const auto wanted = text::all_terms_in(fact_text);
  const auto marked = replace_all(content, ". ", ".\n");
  const auto sentences = split(marked, "\r\n");
  const auto best = std::ranges::max_element(
      sentences, {}, [&](std::string_view sentence) { return shared_words(sentence, wanted); });
  return best == sentences.end() ? "" : shorten(one_line(*best), longest_passage);
}

}  // namespace gitmem::facts
