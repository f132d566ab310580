#include "pipeline/facts/same_words.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/text/claim.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/vocabulary.hpp"

namespace gitmem::facts {
namespace {

constexpr text::phrase light_verb{"light-verb"};
constexpr text::phrase bans{"forbids"};

constexpr double weight_of_a_light_verb = 0.3;

}  // namespace

gist_of_words::gist_of_words(std::string_view text)
    : forbids_{bans.in(text) && !contains(lower(text), "forget")} {
  for (const auto word : split(text, " ,;:!?()\""))
    for (const auto& each : text::terms_in(word))
      if (const auto hash = stable_hash(text::first_synonym_of(each));
          !contains(terms_, hash, &term::hash)) {
        terms_.push_back({hash, light_verb.is(word) ? weight_of_a_light_verb : 1});
        weight_ += terms_.back().weight;
      }
}

double gist_of_words::likeness_to(const gist_of_words& other) const {
  double shared = 0;
  for (const auto& each : terms_)
    shared += contains(other.terms_, each.hash, &term::hash) ? each.weight : 0;
  return shared < 1 || forbids_ != other.forbids_
             ? 0
             : std::min(1.0, shared / std::sqrt(weight_ * other.weight_));
}

double gist_of_words::share_common_to(const std::vector<const gist_of_words*>& others,
                                      double fewest) const {
  const auto common = std::ranges::count_if(terms_, [&](const term& each) {
    return static_cast<double>(std::ranges::count_if(others, [&](const gist_of_words* other) {
             return contains(other->terms_, each.hash, &term::hash);
           })) >= fewest;
  });
  return static_cast<double>(common) / static_cast<double>(std::max<std::size_t>(terms_.size(), 1));
}

}  // namespace gitmem::facts
