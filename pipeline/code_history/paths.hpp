#pragma once

#include "config/workspace.hpp"

/// What the path of a project's file says of it.
namespace gitmem::code_history {

enum class path_kind { lockfile, generated, test, document, credentials };
constexpr auto names_of(path_kind) {
  return names("lockfile", "generated", "test", "document", "credentials");
}

bool is_of_kind(const std::string& path, path_kind kind);

/// As in `.gitignore`, except that `*` also crosses a slash.
bool matches_glob(std::string_view glob, const std::string& path);

/// A path as it was typed, relative to the checkout; empty for the checkout itself.
result<std::string> path_in_checkout(std::string_view typed, const workspace& where);

/// Whether the path is the folder or lies in it. Every path lies in the empty one.
bool lies_in(std::string_view path, std::string_view folder);

}  // namespace gitmem::code_history
