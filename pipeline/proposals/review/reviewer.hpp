#pragma once

#include "messages/requests/proposals.hpp"
#include "pipeline/facts/conventions.hpp"
#include "pipeline/proposals/delta.hpp"
#include "pipeline/providers/ask.hpp"

/// L2: the review that needs no person.
namespace gitmem::proposals::review {

struct review_case {
  delta changes;
  strings labels;
  strings files;
  facts::conventions rules;
  std::vector<fact> existing;  ///< The active facts of the topics that it touches.
  std::vector<proposed_change> evidence;
};

struct assessment {
  review_verdict verdict;
  strings offenders;  ///< The facts that a rejection is about.
};

/// By the rules or, with a provider, by a model too. A model cannot approve what breaks the
/// conventions, or what is a person's to decide.
result<assessment> assess(const review_case& proposed, const workspace& where,
                          const providers::choice& model = {});

/// Fills in what the environment and the settings say. Refuses a provider that is unknown.
result<providers::choice> chosen_reviewer(providers::choice named, const workspace& where);

}  // namespace gitmem::proposals::review
