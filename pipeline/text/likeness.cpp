#include "pipeline/text/likeness.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/text/phrase.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::text {
namespace {

constexpr phrase light_verb{"light-verb"};

constexpr double weight_of_a_light_verb = 0.3;

}  // namespace

weighted_terms::weighted_terms(std::string_view text)
    : forbids_{forbids.in(text) && !contains(lower(text), "forget")} {
  for (const auto word : split(text, " ,;:!?()\""))
    for (const auto& each : terms_in(word))
      if (const auto hash = stable_hash(first_synonym_of(each));
          !contains(terms_, hash, &term::hash)) {
        terms_.push_back({hash, light_verb.is(word) ? weight_of_a_light_verb : 1});
        weight_ += terms_.back().weight;
      }
}

double weighted_terms::likeness_to(const weighted_terms& other) const {
  double shared = 0;
  for (const auto& each : terms_)
    shared += contains(other.terms_, each.hash, &term::hash) ? each.weight : 0;
  return shared < 1 || forbids_ != other.forbids_
             ? 0
             : std::min(1.0, shared / std::sqrt(weight_ * other.weight_));
}

double weighted_terms::share_common_to(const std::vector<const weighted_terms*>& others,
                                       double fewest) const {
  const auto common = std::ranges::count_if(terms_, [&](const term& each) {
    return static_cast<double>(std::ranges::count_if(others, [&](const weighted_terms* other) {
             return contains(other->terms_, each.hash, &term::hash);
           })) >= fewest;
  });
  return static_cast<double>(common) / static_cast<double>(std::max<std::size_t>(terms_.size(), 1));
}

}  // namespace gitmem::text
