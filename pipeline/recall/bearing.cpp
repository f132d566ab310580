#include "pipeline/recall/bearing.hpp"

#include "pipeline/recall/documents.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::recall {
namespace {

constexpr ranking_effort effort{.entries = 24, .rows_per_term = 400};

// The unit of evidence is a telling word that only one fact has.
constexpr double plain_word = 0.3;
constexpr double common_word = 0.7;
/// Missing one of these costs more than a line of noise.
constexpr double for_a_lesson = 1.15;
/// A question asks for what is known; a request only might.
constexpr double needed_by_a_question = 0.85;
constexpr double in_order = 0.4;  ///< More for a word that follows the one before it in both texts.
constexpr double in_context = 0.85;
constexpr double loss_per_doubling = 0.12;  ///< Of the facts that have the word.
constexpr double least_evidence = 0.21;
constexpr double evidence_per_length = 0.4;
constexpr double least_share_of_best = 0.45;

bool is_question(std::string_view text) {
  constexpr auto openers =
      names("what", "whats", "what's", "which", "where", "who", "when", "why", "how");
  const auto words = split(head_bytes(text, 200), " \n,.0123456789");
  return !words.empty() && contains(openers, lower(words.front()));
}

double worth_of(const remark& said) {
  if (!said.item)
    return 2.0 / 3;
  const auto& kind = said.item->kind;
  return kind == fact_kind::rule || kind == fact_kind::finding || kind == fact_kind::decision
             ? for_a_lesson
             : 1;
}

/// The more a text says, the likelier it is that a word of it matches by chance.
double evidence_needed(const query& asked, strictness level) {
  double said = 0;
  for (const auto& word : asked.words)
    said += word.compound ? 0 : word.weight;
  switch (level) {
    case strictness::asked_for:
      return 0.3 + (0.1 * std::sqrt(said));
    case strictness::error:
      return 1 + (0.45 * std::sqrt(said));
    case strictness::unasked:
      break;
  }
  return least_evidence + (evidence_per_length * std::sqrt(said));
}

/// A note is too long to say, so its best line stands for it and is judged alone.
void narrow_to_best_line(remark& said, std::vector<word_match>& matches, const query& asked) {
  const auto in_note = std::exchange(matches, {});
  double best = 0;
  for (auto& line : statements_of(std::exchange(said.text, {}))) {
    const auto terms = storage::terms_of(format("{} {}", said.context, line));
    auto in_line = in_note;
    std::erase_if(in_line, [&](const word_match& match) { return !contains(terms, match.term); });
    if (const double found = evidence_of(in_line, asked); found > best) {
      best = found;
      matches = std::move(in_line);
      said.text = std::move(line);
    }
  }
  said.id = format("{}#{:x}", said.id, stable_hash(said.text));
}

}  // namespace

query parse_cue(std::string_view text, const workspace& where) {
  auto asked = parse_prose(text, where);
  for (auto& word : asked.words)
    if (word.plain)
      word.weight = plain_word;
    else
      word.weight = is_common(word.term()) ? common_word : 1;
  return asked;
}

double evidence_of(const std::vector<word_match>& matches, const query& asked) {
  double sum = 0;
  bool has_telling_word = false;
  for (const auto& match : matches) {
    const auto& word = asked.words[match.word];
    const double rarity = 1 / (1 + (std::log2(std::max(match.holders, 1.0)) * loss_per_doubling));
    sum += rarity * std::sqrt(match.weight) * (match.in_text ? 1 : in_context) *
           (word.weight + (match.in_order ? in_order : 0));
    has_telling_word = has_telling_word || !word.plain || match.in_order;
  }
  return has_telling_word || matches.size() > 2 ? sum : 0;
}

void offer_by_words(selection& block, std::string_view text, strictness level) {
  const auto asked = parse_cue(text, block.where);
  const double needed =
      evidence_needed(asked, level) * (is_question(text) ? needed_by_a_question : 1);
  const auto is_news = [&](const storage::entry& item) {
    const auto* written = std::get_if<note>(&item);
    return written == nullptr ||
           ((level != strictness::error || written->kind == note_kind::learning) &&
            !contains(written->loaded_by, block.asked.client));
  };
  std::vector<remark> bearing;
  for (auto& found : rank_entries(block.stores, asked, effort, is_news)) {
    auto matches = std::move(found.matches);
    const double score = found.score;
    auto said =
        remark_of(std::move(found), level == strictness::error ? reason::error : reason::words);
    if (!said.item)
      narrow_to_best_line(said, matches, asked);
    strings terms;
    for (const auto& match : matches)
      add_once(terms, match.term);
    said.trigger = join(terms, ",");
    said.by_synonym =
        std::ranges::all_of(matches, [](const word_match& match) { return match.weight < 1; });
    said.score = score * worth_of(said) *
                 (said.item ? 1 + (0.01 * std::min(specificity(*said.item), 10)) : 1);
    if (evidence_of(matches, asked) * worth_of(said) >= needed)
      bearing.push_back(std::move(said));
    else
      block.pass_over(std::move(said), omission::too_weak);
  }

  std::ranges::stable_sort(bearing, std::greater{}, &remark::score);
  double best = 0;
  int taken = 0;
  for (auto& said : bearing) {
    const double score = said.score;
    if (score < best * least_share_of_best) {
      block.pass_over(std::move(said), omission::too_weak);
    } else if (taken == block.where.settings.max_concurrent_facts) {
      block.pass_over(std::move(said), omission::over_budget);
    } else if (block.offer(std::move(said))) {
      best = std::max(best, score);
      ++taken;
    }
  }
}

}  // namespace gitmem::recall
