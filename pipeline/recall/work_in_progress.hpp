#pragma once

#include <span>

#include "config/workspace.hpp"
#include "pipeline/recall/remark.hpp"

/// A fact tagged `wip` leads one session start. A hook writes no memory, so it leaves a mark that
/// holds the fact's id, and the next dream takes the tag off.
namespace gitmem::recall {

inline constexpr auto led_folder = "local/wip-said";

bool has_led_a_session(std::string_view id, const workspace& where);
/// Losing a mark only makes its fact lead once more, so this cannot fail.
void mark_as_having_led(std::span<const remark> said, const workspace& where);

}  // namespace gitmem::recall
