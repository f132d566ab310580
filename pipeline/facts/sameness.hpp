#pragma once

#include "messages/model/fact.hpp"
#include "pipeline/text/statement.hpp"

/// Decides when two facts say the same.
namespace gitmem::facts {

/// Equal for places whose facts speak of the same thing: one project, file, tool or machine.
std::string reach_of(const fact_place& place);
/// Equal for facts that hold in the same place, under the same conditions.
std::string circumstances_of(const fact& item);

/// They differ at most in letter case, spacing, backticks and the closing stop.
bool have_the_same_wording(const fact& one, const fact& other);
/// Equal for facts that give one subject the same value. Empty if the fact gives none.
std::string subject_and_value_of(const fact& item);
bool give_the_same_value(const fact& one, const fact& other);

/// In the same wording, or by the same value. This is sure enough to act on without a person.
bool say_the_same(const fact& one, const fact& other);
/// Two facts say the same if they share one of these.
strings keys_of_meaning(const fact& item);

/// Whether `later` adds nothing to `earlier`. Cheap enough for a hook.
bool restates(const text::statement& later, const text::statement& earlier);
/// Whether a line of a document says all that a statement does, and maybe more. As cheap.
bool covers(const text::statement& line, const text::statement& said);

/// Whether a person gave the same instruction twice, in whatever words.
bool ask_the_same(const fact& one, const fact& other);
/// Whether a report or a second mention is about the same work as a task.
bool is_same_work(std::string_view task, std::string_view text);

/// Whether a message has most of an instruction, among other things. A hook can afford it.
bool asks_again(const text::statement& message, const text::statement& earlier);

}  // namespace gitmem::facts
