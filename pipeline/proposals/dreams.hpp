#pragma once

#include "config/workspace.hpp"
#include "messages/requests/dream.hpp"
#include "pipeline/facts/edits.hpp"

/// A governed dream works on memory as its open proposal would leave it, and proposes what is new.
namespace gitmem::proposals {

/// The edits of the open dream proposals, against the facts as they are stored here.
result<std::vector<facts::fact_edit>> edits_under_review(const workspace& where);

/// Leaves out what is proposed already, was rejected, or is not worth a reviewer's time. What it
/// says of a proposed fact is said against the proposal.
result<facts::fact_edits> news_among(const facts::fact_edits& edits,
                                     const std::vector<facts::fact_edit>& under_review,
                                     const workspace& where);

/// `divert` for a dream. The report of a lint that was asked for is a proposal of its own.
result<void> divert_dream(std::vector<changeset>& changes, const dream_request& request,
                          const workspace& where);

}  // namespace gitmem::proposals
