#pragma once

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"

/// Takes a command's text from its words or from standard input.
namespace gitmem::cli {

/// The words as one text or, if they are a lone `-`, standard input.
result<std::string> given_text(const strings& words);

}  // namespace gitmem::cli
