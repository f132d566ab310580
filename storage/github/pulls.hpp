#pragma once

#include "storage/github/api.hpp"

/// Opens, lists, labels and merges the pull requests of a memory repo.
namespace gitmem::storage::github {

struct pull_request {
  std::size_t number = 0;
  std::string url;
  std::string title;
  std::string body;
  std::string branch;
  std::string head;
  strings labels;
  bool is_open = true;
  std::string merge_commit;  ///< Empty unless it was merged.
  /// From a branch of the repository itself, into `main`.
  bool is_internal = true;
};

/// What has happened in a pull request, in order: a label was put on, or its branch was changed.
struct pull_event {
  std::string label;
  std::string actor;
  std::string commit_message;
};

struct label {
  std::string name;
  std::string colour;
  std::string description;
};

/// One repository on GitHub, as far as review needs it.
class hub {
 public:
  hub(const environment& env, repository place) : api_{env, place.host}, place_{std::move(place)} {}

  const repository& place() const { return place_; }
  /// Whom `gh` acts for.
  result<std::string> login() const;

  /// Creates it, as a private one, unless it exists. Says whether it did; refuses a public one.
  result<bool> ensure_repository() const;
  /// Its files and folders; none if it is empty or does not exist.
  result<strings> top_level_names() const;
  result<strings> label_names() const;
  result<void> ensure_labels(const std::vector<label>& wanted) const;
  /// Against force pushes and deletion, unless it has rules already.
  result<void> protect_main() const;

  /// Every open one, and those that were closed lately.
  result<std::vector<pull_request>> current_pulls() const;
  result<pull_request> pull(std::size_t number) const;
  result<std::vector<pull_event>> events(std::size_t number) const;

  result<pull_request> open(const std::string& branch, const std::string& title,
                            const std::string& body) const;
  result<pull_request> rewrite(std::size_t number, const std::string& title,
                               const std::string& body) const;
  result<void> set_labels(std::size_t number, const strings& labels) const;
  result<void> comment(std::size_t number, const std::string& text) const;
  result<void> close(std::size_t number) const;
  /// Only if `head` is still its last commit.
  result<void> squash(std::size_t number, const std::string& head, const std::string& title,
                      const std::string& message) const;

 private:
  std::string at(std::string_view kind, std::size_t number, std::string_view rest = {}) const;

  api api_;
  repository place_;
};

/// The repository's URL in the protocol that the user has chosen in `gh`.
std::string clone_url(const repository& place, const environment& env);

}  // namespace gitmem::storage::github
