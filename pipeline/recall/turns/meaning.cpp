#include "pipeline/recall/turns/meaning.hpp"

#include "pipeline/text/prose.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::recall::inline turns {
namespace {

/// A longer message is mostly pasted.
constexpr std::size_t bytes_of_a_turn_embedded = 2000;
constexpr std::size_t most_texts_of_a_turn = 12;
constexpr std::size_t fewest_words_of_a_sentence = 4;
/// A turn that words have found gains by its meaning even if it is not among the nearest.
constexpr std::size_t turns_for_each_candidate = 10;
/// A word that opens fewer of the turns is a label, such as `Error:`.
constexpr std::size_t turns_for_each_of_a_speaker = 10;

bool is_speaker(std::string_view term, const storage::turn_index& index) {
  std::size_t turns = 0;
  for (const auto& session : index.sessions())
    turns += session.size.rows;
  const auto enough = (turns / turns_for_each_of_a_speaker) + 2;
  return index.postings(storage::speaker_term(term), enough).size() == enough;
}

}  // namespace

strings embedded_texts(const storage::turn_text& said) {
  const auto start = head_bytes(said.text, bytes_of_a_turn_embedded);
  strings texts{one_line(start)};
  if (const auto sentences = text::sentences_of(start); sentences.size() > 1)
    for (const auto& each : sentences)
      if (each.words.word_count() >= fewest_words_of_a_sentence)
        add_once(texts, each.words.text());
  keep_first(texts, most_texts_of_a_turn);
  return texts;
}

std::string without_speakers(std::string_view query, const workspace& where) {
  if (!where.has_project())
    return std::string{query};
  const auto index = storage::turn_index::open(where.repo());
  std::string rest;
  std::size_t copied = 0;
  storage::visit_tokens(query, [&](const storage::token& each) {
    if (!index || each.begin < copied || !is_speaker(each.term, *index))
      return;
    rest += query.substr(copied, each.begin - copied);
    copied = each.end + (query.substr(each.end).starts_with("'s") ? 2 : 0);
  });
  rest += query.substr(copied);
  return storage::terms_of(rest).empty() ? std::string{query} : rest;
}

std::vector<near_turn> nearest_turns(const text_vector& query, turn_indexes stores,
                                     const session_filter& wanted, const workspace& where) {
  const auto& settings = where.settings.of<config::embedding_settings>();
  std::vector<near_turn> found;
  for (const auto& index : stores) {
    const auto compared = compare_with_stored(query, embedded_kind::turns, index.repo(), where);
    for (auto next = compared.begin(); next != compared.end();) {
      const auto whole = *next++;
      std::optional<float> best_sentence;
      for (; next != compared.end() && next->label.row == whole.label.row; ++next)
        best_sentence = std::max(next->cosine, best_sentence.value_or(-1));
      const double cosine = (whole.cosine + best_sentence.value_or(whole.cosine)) / 2;
      if (const auto* session = index.session(storage::address_of(whole.label.row).session);
          session != nullptr && cosine > 0 && wanted(*session))
        found.push_back({&index, whole.label.row, cosine, cosine >= settings.min_similarity});
    }
  }
  std::ranges::stable_sort(found, std::greater{}, &near_turn::cosine);
  keep_first(found, turns_for_each_candidate * static_cast<std::size_t>(settings.candidate_limit));
  return found;
}

}  // namespace gitmem::recall::inline turns
