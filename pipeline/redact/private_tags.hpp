#pragma once

#include <string>
#include <string_view>

/// Takes out the text that a person has tagged as private.
namespace gitmem::redact {

inline constexpr std::string_view private_marker = "[REDACTED:private]";

/// What an opening tag hides if nothing closes it. Programs print such tags, and people forget to
/// close theirs.
enum class unclosed_tag { hides_nothing, hides_the_rest };

/// The text with a marker in place of each `<private>…</private>`, in any letter case.
std::string without_private_parts(std::string text,
                                  unclosed_tag unclosed = unclosed_tag::hides_nothing);

}  // namespace gitmem::redact
