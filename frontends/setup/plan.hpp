#pragma once

#include "frontends/setup/install_items.hpp"

/// What `setup` has to change, a file at a time.
namespace gitmem::setup {

enum class direction { install, remove };

struct wishes {
  direction way = direction::install;
  /// The agents to see to. Without any, all that are there, and what no agent owns.
  strings named;
  bool with_instructions = false;
  bool with_permissions =
      false;  ///< Agents may call the tools that read and save without a prompt.
};

struct step {
  std::string_view owner;  ///< The name of an agent, or of another program that reads the file.
  std::string_view title;
  part what = part::hooks;
  fs::path file;
  bool is_update = false;
  std::function<result<file_outcome>(bool dry_run)> perform;
  result<file_outcome> outcome = file_outcome::unchanged;

  bool changes() const { return outcome && *outcome != file_outcome::unchanged; }
};

struct plan {
  std::vector<const client*> tools;
  std::vector<step> steps;

  /// Writes nothing. Each step has the outcome that it would have.
  static result<plan> make(const wishes& asked, const environment& env);

  /// Reads each file again, since its agent may have written it in the meantime.
  void carry_out();
  bool changes_anything() const;
  bool changes(std::string_view owner) const;
};

}  // namespace gitmem::setup
