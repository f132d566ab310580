#pragma once

#include <optional>

#include "messages/base/error.hpp"
#include "messages/base/text.hpp"

/// gitmem's own blocks in instruction files such as `AGENTS.md`. A marker counts only on a line of
/// its own and outside code fences, and all other text stays as it is.
namespace gitmem::setup {

enum class block_kind { facts, advice };

/// What stands between the markers; nothing if there is no such block. These three fail if a block
/// is never closed.
result<std::optional<std::string>> find_block(std::string_view text, block_kind kind);
/// In place of the old block, or else at the end.
result<std::string> with_block(std::string_view text, block_kind kind, std::string_view body);
result<std::string> without_block(std::string_view text, block_kind kind);

/// Appends after a blank line. The text keeps its kind of line end, and its want of a last one.
std::string with_paragraph(std::string_view text, std::string_view paragraph);

/// What tells an agent how to use gitmem.
std::string_view advice_text();

}  // namespace gitmem::setup
