#include "pipeline/recall/prompt_match.hpp"

#include <cctype>

#include "config/limits.hpp"
#include "messages/model/fact.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/lessons.hpp"
#include "pipeline/text/documents.hpp"
#include "pipeline/text/markdown.hpp"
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
constexpr std::size_t fewest_sessions_of_a_reminder = 3;
constexpr std::ptrdiff_t fewest_telling_words = 2;
constexpr double part_of_a_request = 0.3;
constexpr double most_of_a_request = 0.75;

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
double evidence_needed(const text::query& asked, strictness level) {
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

/// A line of a log, a trace or a terminal has more signs and digits than a sentence, or a prefix.
bool is_pasted(std::string_view line) {
  constexpr std::size_t longest_typed_name = 40;
  const auto signs = std::ranges::count_if(
      line, [](unsigned char c) { return c < 0x80 && std::isalpha(c) == 0 && c != ' '; });
  return line.starts_with('>') || line.starts_with("at ") || line.starts_with("```") ||
         (line.size() > longest_typed_name && 4 * signs > std::ssize(line));
}

/// Nobody saved it to be told: a dream or an import found it.
bool was_found(const fact& item) {
  return facts::is_dreamed(item) || (contains(item.tags, facts::undone_tag) && !is_confirmed(item));
}

/// A dreamed fix has the exact signature of its error, and no other found fact is about one.
bool may_come_by_words(const fact& item, strictness level) {
  return level == strictness::asked_for || !was_found(item) ||
         (level != strictness::error && item.kind != fact_kind::fix);
}

/// The share of the request's telling words that are matched.
double share_of_request(const std::vector<word_match>& matches, const text::query& asked) {
  const auto tells = [](const text::query_word& word) { return !word.plain && !word.compound; };
  const auto matched = std::ranges::count_if(
      matches, [&](const word_match& match) { return tells(asked.words[match.word]); });
  return static_cast<double>(matched) / static_cast<double>(std::max<std::ptrdiff_t>(
                                            1, std::ranges::count_if(asked.words, tells)));
}

/// A memory has few facts and many words in common with its project's prompts, so what was not
/// saved on purpose has to be about the request, and not merely share a word with it.
bool is_about_request(const remark& said, const std::vector<word_match>& matches,
                      const text::query& asked, bool asks) {
  if (said.item && !was_found(*said.item))
    return true;
  const auto telling = std::ranges::count_if(matches, [&](const word_match& match) {
    return match.in_text && !asked.words[match.word].plain && !asked.words[match.word].compound;
  });
  const auto share = share_of_request(matches, asked);
  if (!said.item)
    return telling >= fewest_telling_words && share >= most_of_a_request &&
           reads_as_a_rule(said.text);
  const auto point = facts::point_of(said.text);
  const bool is_quotation = point != said.text;
  // A person who is asking for it again has reminded the agent already.
  if (is_quotation && (2 * matches.size() >= storage::terms_of(point).size() ||
                       facts::sessions_quoted(said.text) < fewest_sessions_of_a_reminder))
    return false;
  if (is_quotation || said.item->kind == fact_kind::finding)
    return telling >= fewest_telling_words && share >= part_of_a_request;
  return (telling >= fewest_telling_words && (asks || share >= part_of_a_request / 2)) ||
         (telling > 0 && (asks || share >= part_of_a_request));
}

void keep_matches_in(std::string_view text, std::vector<word_match>& matches) {
  const auto terms = storage::terms_of(text);
  std::erase_if(matches, [&](const word_match& match) { return !contains(terms, match.term); });
}

/// A note is too long to say, so its best line stands for it and is judged alone.
void narrow_to_best_line(remark& said, std::vector<word_match>& matches, const text::query& asked) {
  const auto in_note = std::exchange(matches, {});
  double best = 0;
  for (auto& line : text::paragraphs_of(std::exchange(said.text, {}))) {
    if (!text::stands_alone(line))
      continue;
    auto in_line = in_note;
    keep_matches_in(format("{} {}", said.context, line), in_line);
    if (const double found = evidence_of(in_line, asked); found > best) {
      best = found;
      matches = std::move(in_line);
      said.text = std::move(line);
    }
  }
  said.id = format("{}#{:x}", said.id, stable_hash(said.text));
}

}  // namespace

text::query parse_cue(std::string_view text, const workspace& where) {
  auto asked = text::parse_prose(text, where);
  // The project's name is in everything about it.
  const auto own_name = storage::terms_of(where.project.checkout.filename().native());
  std::erase_if(asked.words, [&](const text::query_word& word) {
    return word.compound ? lower(word.typed) == lower(where.project.checkout.filename().native())
                         : contains(own_name, word.term());
  });
  for (auto& word : asked.words)
    if (word.plain)
      word.weight = plain_word;
    else
      word.weight = text::is_common(word.term()) ? common_word : 1;
  return asked;
}

double evidence_of(const std::vector<word_match>& matches, const text::query& asked) {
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

std::size_t count_shared_telling(const strings& terms, const strings& others) {
  return static_cast<std::size_t>(std::ranges::count_if(terms, [&](const std::string& term) {
    return !text::is_plain(term) && contains(others, term);
  }));
}

std::string request_in(std::string_view prompt) {
  std::string request;
  for (const auto& typed : text::markdown_lines(head_bytes(prompt, limits::query_bytes))) {
    const auto line = trim(typed.text);
    if (!typed.is_prose() || is_pasted(line))
      continue;
    for (const auto word : split(line))
      if (!contains(word, "://"))
        request.append(word).push_back(' ');
  }
  return request;
}

void offer_by_words(selection& block, std::string_view text, strictness level) {
  const auto asked = parse_cue(text, block.where);
  const double needed =
      evidence_needed(asked, level) * (is_question(text) ? needed_by_a_question : 1);
  const auto is_news = [&](const storage::entry& item) {
    const auto* written = std::get_if<note>(&item);
    if (written == nullptr)
      return may_come_by_words(std::get<fact>(item), level);
    return (level != strictness::error || written->kind == note_kind::learning) &&
           (level != strictness::unasked || written->kind != note_kind::document) &&
           !contains(written->loaded_by, block.asked.client);
  };
  std::vector<remark> bearing;
  for (auto& found : rank_entries(block.stores, asked, effort, is_news)) {
    const auto* written = std::get_if<note>(&found.item);
    const bool is_a_lesson = written != nullptr && written->kind != note_kind::document &&
                             written->kind != note_kind::instructions;
    auto matches = std::move(found.matches);
    const double score = found.score;
    auto said =
        remark_of(std::move(found), level == strictness::error ? reason::error : reason::words);
    if (!said.item)
      narrow_to_best_line(said, matches, asked);
    else if (const auto point = facts::point_of(said.text); point != said.text)
      keep_matches_in(point, matches);
    strings terms;
    for (const auto& match : matches)
      add_once(terms, match.term);
    said.trigger = join(terms, ",");
    said.by_synonym =
        std::ranges::all_of(matches, [](const word_match& match) { return match.weight < 1; });
    said.score = score * worth_of(said) *
                 (said.item ? 1 + (0.01 * std::min(specificity(*said.item), 10)) : 1);
    if (evidence_of(matches, asked) * worth_of(said) < needed)
      block.pass_over(std::move(said), omission::too_weak);
    else if (level == strictness::unasked && !is_a_lesson &&
             !is_about_request(said, matches, asked, is_question(text)))
      block.pass_over(std::move(said), omission::off_topic);
    else
      bearing.push_back(std::move(said));
  }

  std::ranges::stable_sort(bearing, std::greater{}, &remark::score);
  double best = 0;
  int taken = 0;
  for (auto& said : bearing) {
    const double score = said.score;
    if (score < best * least_share_of_best) {
      block.pass_over(std::move(said), omission::outscored);
    } else if (taken == block.where.settings.max_concurrent_facts) {
      block.pass_over(std::move(said), omission::over_budget);
    } else if (block.offer(std::move(said))) {
      best = std::max(best, score);
      ++taken;
    }
  }
}

}  // namespace gitmem::recall
