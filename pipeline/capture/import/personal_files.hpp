#pragma once

#include <set>

#include "config/workspace.hpp"

/// Tells the imported files that must stay on this machine.
namespace gitmem::capture {

/// Of these sources of notes, those whose text the project's team does not have: files outside the
/// checkout, and those in it that git does not track.
std::set<std::string> personal_among(const strings& labels, const workspace& where);

}  // namespace gitmem::capture
