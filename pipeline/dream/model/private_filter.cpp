#include "pipeline/dream/model/private_filter.hpp"

#include <algorithm>

#include "pipeline/episodes/story.hpp"
#include "pipeline/text/values.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::dream::model {
namespace {

/// A shorter value, such as `api`, says too little to give a fact away.
constexpr std::size_t shortest_telling_value = 6;

/// So many words of a confidential statement give it away, if they are half of a sentence.
constexpr std::size_t telling_terms = 3;

bool gives_away(const strings& terms, const strings& statement) {
  const auto shared = text::count_shared(statement, terms);
  return 3 * shared >= 2 * statement.size() ||
         (shared >= telling_terms && 2 * shared >= terms.size());
}

}  // namespace

bool is_confidential(const fact_place& place) {
  return place.scope == fact_scope::project_private || place.scope == fact_scope::project_secret;
}

result<private_filter> private_filter::of(const workspace& where, const storage::memory& memory) {
  GITMEM_TRY(auto redact, redact::redactor::unconditional(where));
  private_filter filter{std::move(redact)};
  GITMEM_TRY(const auto files, memory.totals(repo_kind::project));
  strings topics;
  for (const auto& file : files)
    if (is_confidential(file.place))
      add_once(topics, file.place.topic);
  for (const auto& topic : topics) {
    GITMEM_TRY(
        const auto facts,
        memory.facts({.state = storage::standing::any, .topic = topic, .with_secrets = true}));
    for (const auto& item : facts)
      if (is_confidential(item.place))
        filter.keep_back(item);
  }
  return filter;
}

void private_filter::keep_back(const fact& confidential) {
  if (auto terms = text::terms_in(confidential.text); !terms.empty())
    statements_.push_back(std::move(terms));
  for (const auto& part : text::sentences_of(confidential.text))
    if (auto terms = text::terms_in(part.words.text());
        terms.size() > 1 && !contains(statements_, terms))
      statements_.push_back(std::move(terms));
  for (const auto clause : split(confidential.text, ",;:()"))
    if (auto terms = text::terms_in(clause);
        terms.size() >= telling_terms && !contains(statements_, terms))
      statements_.push_back(std::move(terms));
  for (const auto& value : text::values_in(confidential.text))
    if (value.text.size() >= shortest_telling_value)
      add_once(values_, value.text);
  for (const auto& seen : confidential.support)
    events_.emplace(seen.session, seen.event);
}

session private_filter::redacted(session source) const {
  for (auto& item : source.events) {
    item.content = redact_(item.content);
    item.command = redact_(item.command);
  }
  return source;
}

std::string private_filter::cleared(std::string_view text) const {
  auto redacted = one_line(redact_(text));
  if (statements_.empty())
    return redacted;
  const auto lowered = lower(text);
  const auto terms = text::terms_in(text);
  const bool tells =
      std::ranges::any_of(values_,
                          [&](const std::string& value) { return contains(lowered, value); }) ||
      std::ranges::any_of(statements_,
                          [&](const strings& statement) { return gives_away(terms, statement); });
  return tells ? "" : redacted;
}

}  // namespace gitmem::dream::model
