#pragma once

#include "messages/model/fact.hpp"
#include "pipeline/text/statement.hpp"

/// What can be read off a fact's text: its subject, its cues, and whether it is a rule.
namespace gitmem::facts {

/// Fills in what a fact of free text lacks of its subject, value and cues, so that a later value
/// meets it and its commands and files bring it to mind. Changes nothing that is set.
void annotate(fact& item);

/// The same where `programs` are known to be programs, as those that a session ran are.
void annotate(fact& item, const strings& programs);

/// What the fact says, without the frame of a quotation and without "in this repo".
text::statement statement_of(const fact& item);
/// The text without "in this repo" and the like.
std::string for_every_project(std::string_view text);

/// By its kind or, if it has none, by its words.
bool is_rule(const fact& item);

}  // namespace gitmem::facts
