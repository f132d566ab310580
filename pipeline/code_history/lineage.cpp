#include "pipeline/code_history/lineage.hpp"

#include <algorithm>

#include "pipeline/code_history/messages.hpp"
#include "pipeline/code_history/policy.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::code_history {
namespace {

using storage::history_index;

/// Of a commit's files, as many are looked up when it is compared with others.
constexpr std::size_t most_files_compared = 50;
constexpr std::size_t most_rivals = 30;

std::span<const changed_file> compared_files(const project_commit& commit) {
  return std::span{commit.files}.first(std::min(commit.files.size(), most_files_compared));
}

std::size_t shared_files(const project_commit& one, const project_commit& other) {
  return static_cast<std::size_t>(std::ranges::count_if(compared_files(one), [&](const auto& file) {
    return contains(other.files, file.path, &changed_file::path);
  }));
}

bool precedes(const project_commit& earlier, const project_commit& later) {
  return earlier.repo == later.repo &&
         std::pair{earlier.committed, earlier.number} < std::pair{later.committed, later.number};
}

/// The sorted terms that name a thing.
strings naming_terms(std::string_view name) {
  constexpr auto padding = names("support", "featur", "old", "legaci", "new", "add");
  strings terms;
  storage::visit_tokens(name, [&](const storage::token& each) {
    if (!each.overlaps && !contains(padding, each.term) &&
        !text::is_stop_word(name.substr(each.begin, each.end - each.begin)))
      add_once(terms, each.term);
  });
  std::ranges::sort(terms);
  return terms;
}

/// The newest earlier feature that goes by this name. Its start is enough if they share a file.
std::optional<project_commit> feature_called(std::string_view name, const project_commit& by,
                                             const history_index& index) {
  const auto terms = naming_terms(name);
  std::optional<project_commit> newest;
  for (auto& each : index.best_commits(terms, most_rivals)) {
    const auto own = naming_terms(each.feature);
    const bool agrees =
        own == terms || (terms.size() > 1 && std::ranges::includes(own, terms) &&
                         2 * terms.size() >= own.size() && shared_files(by, each) > 0);
    if (agrees && precedes(each, by) && (!newest || precedes(*newest, each)))
      newest = std::move(each);
  }
  return newest;
}

std::vector<project_commit> revert_targets(const project_commit& revert,
                                           const history_index& index) {
  const auto claim = claim_of(revert);
  std::vector<project_commit> targets;
  for (const auto& hash : claim.hashes)
    if (auto found = index.find(hash); found && found->number != revert.number)
      targets.push_back(std::move(*found));
  if (!targets.empty() || claim.subject.empty())
    return targets;
  // A rebase leaves the old hash in the message.
  for (auto& each : index.commits({.repo = revert.repo, .subject = claim.subject}))
    if (precedes(each, revert))
      return {std::move(each)};
  // A forge reverts a pull request by its title, which is the body of its merge.
  for (auto& each : index.best_commits(naming_terms(claim.subject), most_rivals))
    if (each.parents > 1 && each.body == claim.subject && precedes(each, revert))
      return {std::move(each)};
  if (auto named = feature_called(description_of(claim.subject), revert, index))
    targets.push_back(std::move(*named));
  return targets;
}

/// Whether the commit deletes the file without putting it anywhere else.
bool does_away_with(const project_commit& commit, const std::string& path) {
  const auto gone = std::ranges::find(commit.files, path, &changed_file::path);
  return gone != commit.files.end() && gone->how == file_change::deleted &&
         std::ranges::none_of(commit.files, [&](const changed_file& other) {
           return other.how == file_change::added &&
                  (other.content == gone->content ||
                   fs::path{other.path}.stem() == fs::path{path}.stem());
         });
}

/// The features of which the commit deletes all the code that they brought.
std::vector<project_commit> features_deleted_by(const project_commit& commit,
                                                const history_index& index) {
  std::vector<project_commit> deleted;
  const auto is_brought = [](const changed_file& file) {
    return file.how == file_change::added && !is_of_kind(file.path, path_kind::test) &&
           !is_of_kind(file.path, path_kind::document);
  };
  for (const auto& file : compared_files(commit)) {
    if (file.how != file_change::deleted)
      continue;
    for (auto& each : index.commits(
             {.repo = commit.repo, .path = file.path, .features = true, .limit = most_rivals}))
      if (precedes(each, commit) && std::ranges::any_of(each.files, is_brought) &&
          std::ranges::all_of(each.files, [&](const changed_file& own) {
            return !is_brought(own) || does_away_with(commit, own.path);
          }))
        deleted.push_back(std::move(each));
  }
  return deleted;
}

/// Reverting a merge undoes the commits that it brought.
void note_revert(const project_commit& revert, const storage::project_git& git,
                 const storage::history_writer& index) {
  const auto named = revert_targets(revert, index);
  for (const auto& target : named.empty() ? features_deleted_by(revert, index) : named) {
    index.note_undoing(target, revert, undoing::reverted);
    if (target.parents < 2)
      continue;
    for (const auto& hash : git.list({target.hash}, {target.hash + "^"}).value_or(strings{}))
      if (const auto part = index.first({.repo = revert.repo, .hash = hash}))
        index.note_undoing(*part, revert, undoing::reverted);
  }
}

bool is_twin(const project_commit& one, const project_commit& other) {
  return one.number != other.number && one.author == other.author && one.subject == other.subject;
}

std::vector<project_commit> authored_with(const project_commit& commit,
                                          const history_index& index) {
  return index.commits({.repo = commit.repo,
                        .authored_from = commit.authored,
                        .authored_until = commit.authored,
                        .limit = most_rivals});
}

/// A squash lists what it took in, by hash or by subject.
bool tells_of(const project_commit& squash, const project_commit& part) {
  return squash.category != commit_category::revert &&
         (contains(squash.body, part.hash) ||
          contains(squash.body + '\n', format("* {}\n", part.subject)));
}

/// Hides the commits of one branch, oldest first, whose work the checkout has in another form.
void hide_doubles(const std::vector<project_commit>& branch, const storage::history_writer& index) {
  std::map<std::string, bool> has_arrived;
  std::size_t arrived_files = 0;
  std::size_t squashed = 0;
  for (std::size_t n = 0; n < branch.size(); ++n) {
    const auto& commit = branch[n];
    bool all_arrived = !commit.files.empty();
    for (const auto& file : compared_files(commit)) {
      const bool arrived = index.checkout_has(commit.repo, file, commit.authored);
      arrived_files += arrived ? 1 : 0;
      arrived_files -= std::exchange(has_arrived[file.path], arrived) ? 1 : 0;
      all_arrived = all_arrived && arrived;
    }
    // A squash has only the branch's last version of each file, and may have merged some.
    if (all_arrived && 2 * arrived_files > has_arrived.size())
      squashed = n + 1;
    const auto is_replaced_by = [&](const project_commit& other) {
      return (is_twin(commit, other) && other.authored == commit.authored) ||
             (other.branch.empty() && other.committed >= commit.committed &&
              tells_of(other, commit));
    };
    if (all_arrived || std::ranges::any_of(authored_with(commit, index), is_replaced_by) ||
        (!commit.files.empty() &&
         std::ranges::any_of(index.commits({.repo = commit.repo,
                                            .path = commit.files.front().path,
                                            .authored_from = commit.authored,
                                            .limit = most_rivals}),
                             is_replaced_by)))
      index.place_on_branch(commit, true);
  }
  for (const auto& commit : std::span{branch}.first(squashed))
    index.place_on_branch(commit, true);
}

std::optional<project_commit> successor_of(const project_commit& old, const history_index& index) {
  const auto has_same_content = [&](const project_commit& other) {
    return std::ranges::any_of(compared_files(old), [&](const changed_file& file) {
      const auto same = std::ranges::find(other.files, file.path, &changed_file::path);
      return same != other.files.end() && same->content == file.content &&
             (same->how == file_change::deleted) == (file.how == file_change::deleted);
    });
  };
  const auto likeness = [&](const project_commit& other) {
    const bool same_start = other.author == old.author && other.authored == old.authored;
    if (other.number == old.number || other.committed < old.committed)
      return 0;
    if (same_start && other.subject == old.subject)
      return 4;
    // A revert has its target's files and title and, when a script made both, its time too.
    if (old.category == commit_category::revert && claim_of(old).subject == other.subject)
      return 0;
    if (tells_of(other, old) || has_same_content(other))
      return 3;
    return same_start && shared_files(old, other) > 0 ? 2 : 0;
  };
  auto rivals = authored_with(old, index);
  if (!old.files.empty())
    append_all(
        rivals,
        index.commits({.repo = old.repo, .path = old.files.front().path, .limit = most_rivals}));
  const auto best = std::ranges::max_element(rivals, {}, likeness);
  return best != rivals.end() && likeness(*best) > 0 ? std::optional{*best} : std::nullopt;
}

}  // namespace

void note_undoings(const project_commit& commit, const storage::project_git& git,
                   const storage::history_writer& index) {
  if (commit.category == commit_category::revert) {
    note_revert(commit, git, index);
    return;
  }
  if (const auto name = removed_by(commit.subject); !name.empty())
    if (const auto target = feature_called(name, commit, index))
      index.note_undoing(*target, commit, undoing::removed);
  for (const auto& target : features_deleted_by(commit, index))
    index.note_undoing(target, commit, undoing::removed);
}

void note_rewrites(std::vector<project_commit> old, const storage::history_writer& index) {
  std::ranges::sort(old, [](const auto& one, const auto& other) { return precedes(other, one); });
  std::optional<project_commit> squash;
  for (const auto& commit : old) {
    // A squash keeps no trace of a version that a later commit of it overwrote.
    if (auto successor = successor_of(commit, index))
      squash = std::move(successor);
    else if (!squash || shared_files(commit, *squash) == 0)
      continue;
    index.note_rewrite(commit.hash, squash->hash);
  }
}

result<void> place_side_branches(std::string_view repo, const std::vector<storage::tip>& tips,
                                 const storage::project_git& git,
                                 const storage::history_writer& index) {
  index.clear_branches(repo);
  if (tips.size() < 2)
    return {};
  strings ends;
  std::map<std::string_view, std::size_t> owner;
  for (std::size_t n = 1; n < tips.size(); ++n) {
    ends.push_back(tips[n].hash);
    owner.emplace(tips[n].hash, n);
  }
  GITMEM_TRY(const auto lines, git.list(ends, {tips.front().hash}, true));
  std::vector<std::vector<project_commit>> branches(tips.size());
  for (const auto& line : lines) {
    const auto family = split(line);
    const auto n = owner.try_emplace(family.front(), 1).first->second;
    for (const auto parent : family)
      owner.emplace(parent, n);
    if (auto commit =
            index.first({.repo = std::string{repo}, .hash = std::string{family.front()}})) {
      commit->branch = tips[n].branch;
      index.place_on_branch(*commit, false);
      branches[n].push_back(std::move(*commit));
    }
  }
  // The stalest branch goes first, so that of two with the same work the livelier one keeps it.
  constexpr std::size_t longest_topic_branch = 500;
  std::ranges::reverse(branches);
  for (auto& branch : branches) {
    keep_first(branch, longest_topic_branch);
    std::ranges::reverse(branch);
    hide_doubles(branch, index);
    std::erase_if(branch, [&](const project_commit& commit) {
      return index.first({.repo = commit.repo, .hash = commit.hash}).has_value();
    });
    note_rewrites(std::move(branch), index);
  }
  return {};
}

}  // namespace gitmem::code_history
