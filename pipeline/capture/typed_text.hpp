#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Tells what a person typed from the rest that agents log with the role `user`.
namespace gitmem::capture {

/// Without what agents and their hooks slip into a prompt or a result.
std::string without_reminders(std::string text);

/// What a person typed of a message, without what programs put around it. It may be nothing.
std::string typed_words(std::string_view message);

/// The plan, if the message is a client's order to carry one out.
std::optional<std::string_view> plan_in(std::string_view message);

/// What follows the name of a slash command, if the text is one.
std::optional<std::string_view> slash_arguments(std::string_view text);

}  // namespace gitmem::capture
