#include "pipeline/text/statement.hpp"

#include <algorithm>
#include <cctype>

#include "messages/base/format.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/prose.hpp"
#include "pipeline/text/words.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::text {
namespace {

constexpr phrase qualifier{"qualifier"};
constexpr phrase before_former{"before-former"};
constexpr phrase before_retired{"before-retired"};
constexpr phrase before_banned{"before-banned"};
constexpr phrase after_banned{"after-banned"};
constexpr phrase contrast{"contrast"};
constexpr phrase copula{"copula"};
constexpr phrase task_word{"task-word"};
constexpr phrase second_place{"second-place"};

void sort_distinct(strings& terms) {
  std::ranges::sort(terms);
  terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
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

}  // namespace

statement::statement(std::string_view text) : text_{text} {
  for (const auto& each : pieces_of(text)) {
    if (!each.code && is_stop_word(each.text) && lower(each.text) != "before" &&
        lower(each.text) != "after")
      continue;
    for (auto& term : storage::terms_of(each.text))
      if (!is_filler(term)) {
        if (each.denied)
          denied_.push_back(term);
        terms_.push_back(std::move(term));
      }
  }
  sort_distinct(terms_);
  sort_distinct(denied_);
}

strings statement::wanted() const {
  strings rest;
  std::ranges::set_difference(terms_, denied_, std::back_inserter(rest));
  return rest;
}

std::string statement::key() const {
  if (terms_.empty())
    return "";
  // "Spaces" in "prefer tabs over spaces".
  const auto start = second_place.find(text_).value_or(span{.end = text_.size()}).end;
  const statement second{text_.substr(start, text_.find_first_of(",;", start) - start)};
  return format("{}|{}|{}", join(wanted(), " "), join(denied_, " "), join(second.terms_, " "));
}

std::string statement::subject_key() const {
  if (subject().empty())
    return "";
  const auto& given = value();
  return format("{}:{}{}", given ? name(given->shape) : "about", sorted_key(subject()),
                given && parsed().is_one_of_many ? ' ' + given->text : "");
}

std::string statement::value_key() const {
  const auto denial = denied_subject().empty() ? "" : "!" + sorted_key(denied_subject());
  const auto& given = value();
  return given ? given->text + denial : denial.empty() ? "holds" : denial;
}

const statement::grammar& statement::parsed() const {
  return grammar_ ? *grammar_ : grammar_.emplace(text_);
}

statement::grammar::grammar(std::string_view whole) : announces_change{change.in(whole)} {
  const auto text = without_reasons(whole);
  retired = retired_in(text);
  choose_value(text);
  for (const auto& each : values_in(whole.substr(text.size())))
    former_values.push_back(each.text);
  if (!value && stative.in(text) && !negation.in(text))
    value = last_name(text);
  // "Never use `eval`" and "run `lint` first" each have room for another of their kind.
  if (value && !is_tied_to_subject(text, *value))
    value.reset();

  std::string point{text};
  if (value) {
    point.resize(aside_start.find(text, value->end - 1).value_or(span{text.size()}).begin);
    point.resize(std::max(point.size(), value->end), ' ');
    for (const auto& each : values_in(point))
      if (contains(former_values, each.text))
        point.replace(each.begin, each.end - each.begin, each.end - each.begin, ' ');
    point.erase(value->begin, value->end - value->begin);
  }
  subject = terms_in(point);
  is_one_of_many = value && value->shape == value_shape::name && !announces_change &&
                   !setting.in(point) && !copula.in(point);
  denied_subject = prohibited.in(point) ? subject : terms_after(negation, point);
  for (const auto word : split(point, " ,.'`"))
    if (qualifier.is(word))
      add_once(qualifiers, lower(word).substr(0, 3));
}

/// A value after the verb goes before one in the subject, and then the most telling shape.
void statement::grammar::choose_value(std::string_view text) {
  const auto verb = stative.find(text).value_or(span{});
  const auto rank = [&](const concrete_value& each) {
    return std::pair{each.begin < verb.begin, each.shape};
  };
  std::size_t aside = text.size();
  for (auto& each : values_in(text)) {
    if (before_former.in(text.substr(0, each.begin)) || each.begin > aside) {
      former_values.push_back(each.text);
    } else if (!value || rank(each) < rank(*value)) {
      if (const auto next = aside_start.find(text, each.end - 1); next && each.begin >= verb.begin)
        aside = next->begin;
      value = std::move(each);
    }
  }
}

strings statements_in(std::string_view text) {
  // The shape of the value that a half gives to a subject of its own.
  const auto shape_given = [](std::string_view half) {
    const statement said{half};
    const auto& value = said.value();
    return value && !said.subject().empty() && stative.in(half) && !negation.in(half)
               ? std::optional{value->shape}
               : std::nullopt;
  };
  for (auto joint = contrast.find(text); joint; joint = contrast.find(text, joint->end)) {
    const auto first = text.substr(0, joint->begin);
    const auto second = text.substr(joint->end);
    if (const auto shape = shape_given(first); shape && shape == shape_given(second))
      return {as_sentence(first), as_sentence(second)};
  }
  return {std::string{text}};
}

strings work_terms(std::string_view text) {
  strings words;
  for (const auto word : split(without_reasons(text)))
    if (!task_word.is(bare(word)))
      words.emplace_back(word);
  return terms_in(join(words, " "));
}

}  // namespace gitmem::text
