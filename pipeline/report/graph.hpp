#pragma once

#include "pipeline/report/card.hpp"

namespace gitmem::report {

enum class node_kind { project, fact, file, commit, session };
constexpr auto names_of(node_kind) {
  return names("project", "fact", "file", "commit", "session");
}

struct graph_node {
  node_kind kind = node_kind::fact;
  std::string id;
  std::string label;
};

struct graph_edge {
  std::size_t from = 0;  ///< A position among the nodes.
  std::size_t to = 0;
  std::string relation;
};

struct graph {
  std::vector<graph_node> nodes;  ///< The centre first.
  std::vector<graph_edge> edges;
  bool is_cut = false;  ///< There was more than can be drawn.
};

/// What lies within two steps of a node. A project's is always that of the workspace.
result<graph> graph_around(node_kind kind, const std::string& id, const source& from);

/// The files, facts and sessions that have the words, after the one that they name.
result<std::vector<graph_node>> find_nodes(const std::string& words, const source& from);

/// The node that a person means by a fact's id, a session's, a path or a commit; the project if
/// nothing is named.
result<graph_node> node_named(const std::string& name, const source& from);

}  // namespace gitmem::report
