#pragma once

#include "messages/base/error.hpp"
#include "messages/model/fact.hpp"
#include "messages/model/repo.hpp"
#include "messages/model/session.hpp"

/// Finds the words in a session that a fact rests on.
namespace gitmem::facts {

struct quotation {
  evidence source;
  event_role role = event_role::assistant;
  std::string words;  ///< Empty if this project's store does not have the session.
};

/// A fact that names only its session is quoted from the event that has most of its words.
result<std::vector<quotation>> search_source(const fact& item, const repo_ref& repo);

/// The words of the event that supports a fact.
result<quotation> quote(const evidence& source, const fact& item, const repo_ref& repo);

/// The part of a long text that shares most words with the fact, on one line.
std::string best_passage(std::string_view content, std::string_view fact_text);

}  // namespace gitmem::facts
