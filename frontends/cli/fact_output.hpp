#pragma once

#include "frontends/cli/parser/options.hpp"
#include "frontends/invocation/context.hpp"
#include "messages/requests/review.hpp"

/// What the commands that list, save or change facts have in common.
namespace gitmem::cli {

/// An id is taken as `--fact ID`, and by itself.
void declare_id(options& flags, std::string& id);

/// The fact's id, or with `--json` the change.
void print_change(const context& here, const fact_change& change);
/// The same, with a remark if the fact was held back or is not as it was typed.
void print_saved(const context& here, const fact_change& change, std::string_view typed);
/// A table of what was kept and retired, or for a script an array.
void show_settlements(const context& here, const std::vector<settlement>& settled);

/// A table on a terminal, and in a pipe `<id> [<topic>] <text>` lines.
void print_facts(const output& out, const std::vector<fact>& facts);
/// For somebody who finds no memory here: where it is, or how it starts.
std::string how_to_get_facts(const workspace& where);

}  // namespace gitmem::cli
