#include "pipeline/text/likeness.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/text/phrase.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::text {
namespace {

constexpr phrase light_verb{"light-verb"};

constexpr double weight_of_a_light_verb = 0.3;
/// Chosen on the tuning projects, where 0.6 adds only wrong rules and 0.8 adds nothing.
constexpr double cosine_of_a_paraphrase = 0.7;

}  // namespace

weighted_terms::weighted_terms(std::string_view text, const meanings& known)
    : forbids_{forbids.in(text) && !contains(lower(text), "forget")} {
  if (const auto found = known.find(stable_hash(text)); found != known.end())
    meaning_ = found->second;
  for (const auto word : split(text, " ,;:!?()\""))
    for (const auto& each : terms_in(word))
      if (const auto hash = stable_hash(first_synonym_of(each));
          !contains(terms_, hash, &term::hash)) {
        terms_.push_back({hash, light_verb.is(word) ? weight_of_a_light_verb : 1});
        weight_ += terms_.back().weight;
      }
}

bool weighted_terms::is_paraphrase_of(const weighted_terms& other) const {
  return storage::cosine(meaning_, other.meaning_) >= cosine_of_a_paraphrase;
}

double weighted_terms::likeness_to(const weighted_terms& other) const {
  double shared = 0;
  for (const auto& each : terms_)
    shared += contains(other.terms_, each.hash, &term::hash) ? each.weight : 0;
  if (forbids_ != other.forbids_)
    return 0;
  const double by_terms =
      shared < 1 ? 0 : std::min(1.0, shared / std::sqrt(weight_ * other.weight_));
  const double cosine = storage::cosine(meaning_, other.meaning_);
  return cosine >= cosine_of_a_paraphrase ? std::max(by_terms, cosine) : by_terms;
}

double weighted_terms::share_common_to(const std::vector<const weighted_terms*>& others,
                                       double fewest) const {
  const auto common = std::ranges::count_if(terms_, [&](const term& each) {
    return static_cast<double>(std::ranges::count_if(others, [&](const weighted_terms* other) {
             return contains(other->terms_, each.hash, &term::hash) || is_paraphrase_of(*other);
           })) >= fewest;
  });
  return static_cast<double>(common) / static_cast<double>(std::max<std::size_t>(terms_.size(), 1));
}

}  // namespace gitmem::text
