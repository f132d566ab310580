#pragma once

#include <vector>

#include "config/workspace.hpp"
#include "messages/model/changeset.hpp"

/// The context layers that a dream makes of the facts.
namespace gitmem::dream::finish {

/// The cap of each layer's file.
inline constexpr std::size_t layer_tokens = 2000;

/// Adds the writes that bring `context/layers/` up to these facts, which come most trusted first.
/// A class keeps one folder, named for the day on which its layers last changed.
void refresh_layers(const std::vector<fact>& leading, const workspace& where,
                    std::vector<operation>& writes);

}  // namespace gitmem::dream::finish
