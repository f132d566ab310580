#pragma once

#include <vector>

#include "config/checkout.hpp"
#include "config/paths.hpp"

/// Records which checkouts on this machine belong to which project.
namespace gitmem::config {

/// Says that one main checkout belongs to one project.
struct registration {
  std::string slug;
  fs::path path;
  std::string remote;
  std::string root_commit;
  std::string birthmark;
  timestamp since;         ///< When it was at `path` at the latest, if that is known.
  bool is_joined = false;  ///< A person has said that it belongs here, whatever its remote.
};

/// This machine's record of which checkout is which project. Later lines win.
class registry {
 public:
  static registry read(const home& where);

  const std::vector<registration>& entries() const { return entries_; }
  /// By marker, by the repository itself, by remote, and then by path, none of which counts where
  /// it would join unrelated repositories.
  const registration* find(const checkout& place) const;
  /// The latest line about the repository with this birthmark.
  const registration* latest(std::string_view birthmark) const;
  /// The deepest registered folder that is, or holds, a directory outside any repository.
  const registration* find_around(const fs::path& directory, const fs::path& user_home) const;
  bool claims(std::string_view slug) const;
  /// Empty if none is left: a registered path may be gone, or hold another repository by now.
  fs::path checkout_of(std::string_view slug) const;

 private:
  const registration* find_by_marker(const checkout& place) const;
  bool has_had(std::string_view birthmark, std::string_view remote) const;
  bool has_left(const checkout& place, std::string_view slug) const;

  std::vector<registration> entries_;  ///< Newest first.
};

/// One line of the registry, with its line end.
std::string encode(const registration& entry);
registration decode_registration(std::string_view line);

/// The remote that the repository has now, or nothing if it is no longer at its path.
std::optional<std::string> present_remote(const registration& entry);

/// The slug that a project gets if it is free: its remote's name, or else its folder's.
std::string natural_slug(const checkout& place);

}  // namespace gitmem::config
