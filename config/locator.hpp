#pragma once

#include <map>

#include "config/access.hpp"
#include "config/registry.hpp"

/// Tells which project a folder belongs to, and whether that is closed to others.
namespace gitmem::config {

/// The project that a path lies in, or lay in.
struct site {
  std::string slug;  ///< Empty while it is not registered.
  fs::path main;     ///< Its main checkout, or the path itself outside any project.
  /// Where a job acts for it: a checkout, or else its memory. Empty if the path is gone and nothing
  /// tells whose it was.
  fs::path folder;
  std::string remote;
  bool is_repository = false;  ///< Or it has a marker.
  access privacy = access::open;

  bool is_known() const { return !folder.empty(); }
  bool is_project() const { return is_repository || !slug.empty(); }
  bool is(const site& other) const {
    return slug == other.slug && (!slug.empty() || main == other.main);
  }
  std::string label() const { return slug.empty() ? main.filename().string() : slug; }
};

/// Tells which project a path belonged to at a given time, though checkouts have been moved,
/// removed or replaced since. It keeps its answers, so one serves one piece of work.
class locator {
 public:
  explicit locator(environment env);

  /// A time before the path held any repository says nothing, and `or_else` is taken for it.
  site at(const fs::path& path, timestamp when, std::optional<timestamp> or_else = {});
  site at(const fs::path& path) { return at(path, timestamp::max()); }
  /// For a worktree that went unseen: the known repository that still lists it, or has this remote.
  /// Known are those of the registry, and those that `at` has met.
  site origin_of(const fs::path& gone, std::string_view remote);

  /// Sealed or opted out. A setting for all projects closes no folder that is none.
  bool is_closed(const site& place) const;
  /// Whether the settings close any project at all.
  bool has_closed() const { return has_closed_; }
  access usual_access() const { return usual_; }

 private:
  struct occupant {
    timestamp since;
    site place;
  };

  std::vector<occupant> occupants_of(const fs::path& path);
  std::vector<registration> records_of(const fs::path& folder) const;
  site present(const fs::path& path, const checkout& place);
  site former(const registration& record);
  void survey(const fs::path& main);

  environment env_;
  home home_;
  registry known_;
  access usual_ = access::off;
  bool has_closed_ = true;
  std::map<fs::path, std::vector<occupant>> occupants_;
  std::map<fs::path, site> by_top_;
  std::map<fs::path, bool> is_surveyed_;  ///< By main checkout.
  std::map<fs::path, fs::path> main_by_worktree_;
  std::map<std::string, fs::path, std::less<>> main_by_remote_;
};

/// Lists the repositories whose worktree, or local clone, this folder has been, as lines of the
/// registry. They have a file each, since hooks read the whole registry and worktrees are many.
fs::path worktree_record(const home& where, const fs::path& top);

}  // namespace gitmem::config
