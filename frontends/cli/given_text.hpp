#pragma once

#include "frontends/invocation/output.hpp"
#include "messages/base/error.hpp"
#include "messages/base/text.hpp"

/// Takes a command's text from its words or from standard input.
namespace gitmem::cli {

/// The words as one text or, if they are a lone `-`, standard input.
result<std::string> given_text(const strings& words);

/// The first letter of the word that is typed, or `q` to quit. An empty line picks the first word,
/// and the end of the input quits.
char ask_for_choice(const output& out, strings words);

}  // namespace gitmem::cli
