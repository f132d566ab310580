#pragma once

#include "config/workspace.hpp"
#include "messages/model/fact.hpp"
#include "pipeline/text/statement.hpp"

/// Decides which of two facts supersedes the other.
namespace gitmem::facts {

enum class verdict { newcomer_wins, holder_wins, open };

/// An exception uses the words of a rule. So a repeated request outdates another only after two
/// later sessions, and a rule that was stated after three.
bool has_recurred_since(const fact& quotation, const fact& rival);

/// Which of two facts that contradict each other stands.
verdict judge(const fact& newcomer, const fact& holder, const workspace& where);
/// The same for two that are both stored, as a dream would have judged had it seen them meet.
verdict judge_stored(const fact& later, const fact& earlier, const workspace& where);
/// The same where a person has just approved the newcomer.
verdict judge_against_approved(const fact& holder);

/// How surely `later`, which announces a change, replaces `earlier`. 0 if it does not.
double replacement_score(const text::statement& later, const text::statement& earlier);
/// "We moved from Jest to Vitest" outdates what prescribes Jest. `change` is the newcomer's text.
bool prescribes_retired(const fact& held, const text::statement& change, const fact& newcomer);

}  // namespace gitmem::facts
