#pragma once

#include "pipeline/capture/log_reading.hpp"

/// Logs whose records form a tree, of which the branch that ends in the last one is the session.
namespace gitmem::capture {

struct tree_link {
  std::string_view id;
  /// Empty for a new root. Nothing for a record that just follows the one before.
  std::optional<std::string_view> parent;
};

/// Leaves out the branches that the person has left.
result<log_survey> survey_tree(const transcript& source, const cursor& last,
                               tree_link (*link_of)(node));

}  // namespace gitmem::capture
