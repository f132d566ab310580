#include "pipeline/text/claim.hpp"

#include <algorithm>
#include <cctype>

#include <re2/re2.h>

#include "messages/base/format.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/prose.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::text {
namespace {

constexpr phrase light_word{"light-word"};
constexpr phrase link_word{"link-word"};
constexpr phrase qualifier{"qualifier"};
constexpr phrase before_former{"before-former"};
constexpr phrase before_retired{"before-retired"};
constexpr phrase before_banned{"before-banned"};
constexpr phrase after_banned{"after-banned"};
constexpr phrase duration_unit{"duration-unit"};
constexpr phrase size_unit{"size-unit"};
constexpr phrase number_word{"number-word"};
constexpr phrase calendar{"calendar"};
constexpr phrase host{"host"};
constexpr phrase path{"path"};
constexpr phrase identifier{"identifier"};
constexpr phrase contrast{"contrast"};
constexpr phrase copula{"copula"};
constexpr phrase task_word{"task-word"};

constexpr std::string_view punctuation = "`\"'()[],;:!?*";

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

std::string_view bare(std::string_view word) {
  auto kept = trim(word, punctuation);
  while (kept.ends_with('.'))
    kept = trim(kept.substr(0, kept.size() - 1), punctuation);
  return kept;
}

std::optional<value_shape> shape_of_unit(std::string_view unit) {
  if (duration_unit.is(unit))
    return value_shape::duration;
  return size_unit.is(unit) ? std::optional{value_shape::size} : std::nullopt;
}

std::optional<value_shape> shape_of(std::string_view word, bool in_code) {
  static const RE2 number{R"([v$€£^~:]?\d[\d.,]*([%+k]|x\d*)?)"};
  if (host.is(word))
    return value_shape::host;
  if (path.is(word))
    return value_shape::path;
  if (calendar.is(word))
    return value_shape::date;
  if (RE2::FullMatch({word.data(), word.size()}, number))
    return value_shape::number;
  if (is_digit(word.front()))
    if (const auto shape = shape_of_unit(trim(word, "0123456789.,-")))
      return shape;
  return in_code || identifier.is(word) ? std::optional{value_shape::name} : std::nullopt;
}

/// The last capitalised word that starts no sentence, such as a person or a product, or else the
/// one word that a setting is said to be.
std::optional<concrete_value> last_name(std::string_view text) {
  std::optional<concrete_value> name;
  const auto words = split(text);
  for (std::size_t n = 1; n < words.size(); ++n) {
    const auto word = bare(words[n]);
    const auto begin = static_cast<std::size_t>(words[n].data() - text.data());
    const bool is_proper = word.size() > 1 && std::isupper(word.front() & 0xFF) &&
                           words[n - 1].find_last_of(".:!") != words[n - 1].size() - 1;
    const bool is_the_setting = n > 1 && words[n - 1] == "is" && setting.is(words[n - 2]) &&
                                (n + 1 == words.size() || word != words[n]);
    if ((is_proper || is_the_setting) && !is_empty_word(word) && !setting.is(word))
      name = {value_shape::name, lower(word), begin, begin + words[n].size()};
  }
  return name;
}

bool is_tied_to_subject(std::string_view text, const concrete_value& value) {
  const auto lead = text.substr(0, value.begin);
  const bool is_quantity = value.shape > value_shape::path && value.shape < value_shape::date;
  const bool is_denied = negation.in(lead.substr(lead.find_last_of(",;.") + 1));
  return is_quantity || (value.shape == value_shape::host && !is_denied) ||
         (!is_denied && !prohibited.in(text) &&
          (change.in(text) || (stative.find(lead).value_or(span{}).begin > 0)));
}

/// A value after the verb goes before one in the subject, and then the most telling shape.
void choose_value(std::string_view text, claim& said) {
  const auto verb = stative.find(text).value_or(span{});
  const auto rank = [&](const concrete_value& value) {
    return std::pair{value.begin < verb.begin, value.shape};
  };
  std::size_t aside = text.size();
  for (auto& value : values_in(text)) {
    if (before_former.in(text.substr(0, value.begin)) || value.begin > aside) {
      said.former_values.push_back(value.text);
    } else if (!said.value || rank(value) < rank(*said.value)) {
      if (const auto next = aside_start.find(text, value.end - 1);
          next && value.begin >= verb.begin)
        aside = next->begin;
      said.value = std::move(value);
    }
  }
}

strings terms_after(const phrase& lead, std::string_view text) {
  strings terms;
  for (auto found = lead.find(text); found; found = lead.find(text, found->end)) {
    const auto end = aside_start.find(text, found->end).value_or(span{text.size()}).begin;
    for (const auto& term : terms_in(text.substr(found->end, end - found->end)))
      add_once(terms, term);
  }
  return terms;
}

strings retired_in(std::string_view text) {
  strings terms;
  for (auto found = before_retired.find(text); found; found = before_retired.find(text, found->end))
    if (const auto words = split(text.substr(found->end)); !words.empty())
      for (const auto& term : terms_in(words.front()))
        add_once(terms, term);
  if (const auto ban = before_banned.find(text)) {
    const auto rest = trim(text.substr(ban->end));
    const auto banned = rest.substr(0, rest.find(' '));
    if (after_banned.in(trim(rest.substr(banned.size()))))
      for (const auto& term : terms_in(banned))
        add_once(terms, term);
  }
  return terms;
}

/// An early "so" or "since" only leads up to the point.
std::string_view without_reasons(std::string_view text) {
  return text.substr(0, reason.find(text, text.size() / 3).value_or(span{text.size()}).begin);
}

std::string sorted_key(strings terms) {
  std::ranges::sort(terms);
  return join(terms, " ");
}

/// "mail server" against "web server": one thing with two different words in front of it.
bool names_a_sibling(const strings& some, const strings& others) {
  for (std::size_t n = 1; n < some.size(); ++n) {
    const auto twin = std::ranges::find(others, some[n]);
    if (twin != others.end() && twin != others.begin() && !contains(others, some[n - 1]) &&
        !contains(some, *(twin - 1)))
      return true;
  }
  return false;
}

bool can_stand_in(const concrete_value& later, const concrete_value& earlier) {
  const auto is_port_of = [](const auto& port, const auto& address) {
    return port.shape == value_shape::number && address.shape == value_shape::host &&
           is_digit(address.text.back());
  };
  const auto is_named_by = [](const auto& name, const auto& address) {
    return name.shape == value_shape::name && address.shape <= value_shape::path;
  };
  return later.shape == earlier.shape || is_port_of(later, earlier) || is_port_of(earlier, later) ||
         is_named_by(later, earlier) || is_named_by(earlier, later);
}

}  // namespace

bool is_empty_word(std::string_view word) {
  return is_stop_word(word) || light_word.is(word);
}

std::vector<concrete_value> values_in(std::string_view text) {
  std::vector<concrete_value> values;
  const auto words = split(text);
  for (std::size_t n = 0; n < words.size(); ++n) {
    const auto word = bare(words[n]);
    const bool is_count =
        number_word.is(word) || (word == "one" && n > 0 && words[n - 1] == "only");
    const auto shape = is_count       ? value_shape::number
                       : word.empty() ? std::nullopt
                                      : shape_of(word, words[n].starts_with('`'));
    if (!shape)
      continue;
    const auto begin = static_cast<std::size_t>(words[n].data() - text.data());
    concrete_value value{*shape, lower(word), begin, begin + words[n].size()};
    const auto unit = n + 1 < words.size() && word == words[n] ? bare(words[n + 1]) : "";
    if (const auto measured = shape_of_unit(unit); measured && shape == value_shape::number) {
      value.shape = *measured;
      value.text += lower(unit);
      value.end += words[++n].size() + 1;
    }
    values.push_back(std::move(value));
  }
  return values;
}

strings terms_in(std::string_view text) {
  strings terms;
  storage::visit_tokens(text, [&](const storage::token& token) {
    const auto word = text.substr(token.begin, token.end - token.begin);
    // One digit is all that tells `schema1.sql` from `schema2.sql`.
    const bool numbers_a_name = is_digit(word.front()) && token.begin > 0 &&
                                std::isalpha(text[token.begin - 1] & 0xFF) != 0;
    if (!token.overlaps && (word.size() > 1 || numbers_a_name) && !is_empty_word(word) &&
        !link_word.is(word))
      add_once(terms, token.term == "db" ? "databas" : token.term);
  });
  return terms;
}

strings work_terms(std::string_view text) {
  strings words;
  for (const auto word : split(without_reasons(text)))
    if (!task_word.is(bare(word)))
      words.emplace_back(word);
  return terms_in(join(words, " "));
}

std::size_t count_shared(const strings& some, const strings& others) {
  return static_cast<std::size_t>(
      std::ranges::count_if(some, [&](const auto& term) { return contains(others, term); }));
}

std::string claim::subject_key() const {
  if (subject.empty())
    return "";
  return format("{}:{}{}", value ? name(value->shape) : "about", sorted_key(subject),
                is_one_of_many ? ' ' + value->text : "");
}

std::string claim::value_key() const {
  const auto denial = denied.empty() ? "" : "!" + sorted_key(denied);
  return value ? value->text + denial : denial.empty() ? "holds" : denial;
}

claim claim_of(std::string_view whole) {
  const auto text = without_reasons(whole);
  claim said{.retired = retired_in(text), .announces_change = change.in(whole)};
  choose_value(text, said);
  for (const auto& value : values_in(whole.substr(text.size())))
    said.former_values.push_back(value.text);
  if (!said.value && stative.in(text) && !negation.in(text))
    said.value = last_name(text);
  // "Never use `eval`" and "run `lint` first" each have room for another of their kind.
  if (said.value && !is_tied_to_subject(text, *said.value))
    said.value.reset();

  std::string point{text};
  if (said.value) {
    point.resize(aside_start.find(text, said.value->end - 1).value_or(span{text.size()}).begin);
    point.resize(std::max(point.size(), said.value->end), ' ');
    for (const auto& value : values_in(point))
      if (contains(said.former_values, value.text))
        point.replace(value.begin, value.end - value.begin, value.end - value.begin, ' ');
    point.erase(said.value->begin, said.value->end - said.value->begin);
  }
  said.subject = terms_in(point);
  said.is_one_of_many = said.value && said.value->shape == value_shape::name &&
                        !said.announces_change && !setting.in(point) && !copula.in(point);
  said.denied = prohibited.in(point) ? said.subject : terms_after(negation, point);
  for (const auto word : split(point, " ,.'`"))
    if (qualifier.is(word))
      add_once(said.qualifiers, lower(word).substr(0, 3));
  return said;
}

strings statements_in(std::string_view text) {
  const auto stands_alone = [](std::string_view half) {
    const auto said = claim_of(half);
    return said.value && !said.subject.empty() && stative.in(half) && !negation.in(half);
  };
  for (auto joint = contrast.find(text); joint; joint = contrast.find(text, joint->end)) {
    const auto first = text.substr(0, joint->begin);
    const auto second = text.substr(joint->end);
    if (stands_alone(first) && stands_alone(second) &&
        claim_of(first).value->shape == claim_of(second).value->shape)
      return {as_sentence(first), as_sentence(second)};
  }
  return {std::string{text}};
}

double replacement_score(const claim& later, const claim& earlier) {
  const bool gives_it_up =
      !later.retired.empty() && count_shared(later.retired, earlier.denied) == 0;
  if (gives_it_up && earlier.value && terms_in(earlier.value->text) == later.retired)
    return 1;
  if (!later.value || !earlier.value || later.value->text == earlier.value->text ||
      !can_stand_in(*later.value, *earlier.value))
    return 0;
  const auto shared = count_shared(later.subject, earlier.subject);
  const auto fewer = std::min(later.subject.size(), earlier.subject.size());
  const auto overlap =
      static_cast<double>(shared) / static_cast<double>(std::max<std::size_t>(
                                        1, later.subject.size() + earlier.subject.size() - shared));
  const auto digits = [](std::string_view value) {
    return trim(value, "abcdefghijklmnopqrstuvwxyz:");
  };
  const bool names_it = std::ranges::any_of(later.former_values, [&](const auto& former) {
    return former == earlier.value->text || former == digits(earlier.value->text);
  });
  if (names_it && (shared > 0 || earlier.value->shape <= value_shape::path))
    return 1 + overlap;
  const bool holds_elsewhere =
      !later.qualifiers.empty() && count_shared(later.qualifiers, earlier.qualifiers) == 0;
  const bool only_its_type =
      shared == 1 && fewer > 1 && std::ranges::any_of(later.subject, [&](const auto& term) {
        return contains(earlier.subject, term) && setting.is(term);
      });
  if (holds_elsewhere || only_its_type || names_a_sibling(later.subject, earlier.subject))
    return 0;
  return shared >= 2 || 2 * shared >= fewer ? overlap : 0;
}

}  // namespace gitmem::text
