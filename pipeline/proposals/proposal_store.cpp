#include "pipeline/proposals/proposal_store.hpp"

#include <algorithm>
#include <charconv>

#include "pipeline/proposals/description.hpp"
#include "pipeline/proposals/labels.hpp"
#include "pipeline/proposals/outgoing_checks.hpp"
#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"
#include "storage/state/purged.hpp"

namespace gitmem::proposals {

using storage::github::pull_request;

result<desk> desk::open(const workspace& where, repo_kind kind) {
  const auto place = where.repo(kind);
  GITMEM_TRY(auto git, storage::branches::open(place, where));
  desk opened{where, place, std::move(git)};
  if (auto hosted = storage::github::repository_at(opened.git.remote_url(), where.env))
    opened.hub.emplace(where.env, std::move(*hosted));
  GITMEM_TRY(opened.outbox, read_outbox(place));
  GITMEM_TRY(const auto lines, storage::read_file_or_empty(place.root / verdicts_file));
  opened.settled.read(lines);
  GITMEM_TRY(const auto purged, storage::purged_sessions::read(where.repo()));
  opened.purged_ = purged.ids();
  GITMEM_CHECK(opened.read_tips());
  GITMEM_CHECK(opened.reopen_unshared_branches());
  return opened;
}

/// What was proposed before the repo had a remote goes back into its envelope, to be sent there.
result<void> desk::reopen_unshared_branches() {
  if (git.remote_url().empty())
    return {};
  for (auto& letter : outbox) {
    if (!std::exchange(letter.has_local_branch, false))
      continue;
    const auto head = git.resolve("refs/heads/" + letter.branch);
    const auto fork = head.empty() ? "" : git.fork_point(git.resolve("HEAD"), head);
    if (fork.empty())
      continue;
    GITMEM_TRY(const auto paths, git.changed_paths(fork, head));
    auto proposed = difference(paths, at(fork), at(head), where().now);
    fold(proposed, letter.unsent);
    letter.unsent = std::move(proposed);
    letter.sent.reset();
  }
  return {};
}

result<std::vector<desk>> desk::open_all(const workspace& where, std::optional<repo_kind> only) {
  std::vector<desk> desks;
  for (const auto& each : storage::repos_of(where))
    if (each.kind == only.value_or(each.kind) && storage::is_folder(each.root / ".git")) {
      GITMEM_TRY(auto opened, open(where, each.kind));
      desks.push_back(std::move(opened));
    }
  return desks;
}

result<void> desk::read_tips() {
  GITMEM_TRY(tips, git.tips());
  main = tips[std::string{storage::main_branch}].commit;
  if (!main.empty())
    settled.read(git.read(main, verdicts_file));
  return {};
}

result<void> desk::fetch() {
  GITMEM_CHECK(git.fetch());
  GITMEM_CHECK(read_tips());
  if (main.empty())
    return fail(errc::refused, "{} has no branch 'main' yet; run 'gitmem sync' first",
                storage::without_credentials(git.remote_url()));
  return {};
}

result<void> desk::refresh() {
  if (!hub)
    return fetch();
  // Listed before the fetch, so that what was merged by then is on the main that is fetched.
  GITMEM_TRY(const auto listed, hub->current_pulls());
  pulls = listed;
  std::erase_if(pulls, [](const pull_request& pull) { return !pull.is_open; });
  GITMEM_CHECK(fetch());
  for (const auto& pull : listed)
    if (!pull.is_open && is_proposal_branch(pull.branch) && !settled.has_closed(pull.number))
      GITMEM_CHECK(note_closed(pull));
  for (const auto& pull : pulls)
    GITMEM_CHECK(note_struck_lines(pull));
  return {};
}

result<void> desk::note_closed(const pull_request& pull) {
  ruling made{pull.branch, pull.head, pull.number};
  if (!pull.merge_commit.empty()) {
    for (const auto& id : announced_additions(pull.body).value_or(strings{}))
      if (!at(main).knows(id))
        made.marks.push_back(mark_of_id(id));
  } else {
    if (git.resolve(pull.head).empty())
      GITMEM_CHECK(git.fetch_pull(pull.number));
    GITMEM_TRY(const auto changes, delta_at(pull.head));
    made.outcome = proposal_state::rejected;
    for (const auto& edit : changes.facts.all())
      append_all(made.marks, marks_of(edit));
  }
  rule(made);
  return {};
}

/// A fact that the body announces and the branch lacks was deleted by a reviewer.
result<void> desk::note_struck_lines(const pull_request& pull) {
  const auto tip = tips.find(pull.branch);
  if (!kind_of(pull.branch).is_rolling || tip == tips.end() ||
      tip->second.subject.starts_with('[') || tip->second.subject.starts_with(review_subject))
    return {};
  ruling made{.branch = pull.branch, .number = pull.number, .outcome = proposal_state::rejected};
  for (const auto& id : announced_additions(pull.body).value_or(strings{}))
    if (!at(tip->second.commit).knows(id) && !settled.has_rejected({.after = fact{.id = id}}))
      made.marks.push_back(mark_of_id(id));
  if (!made.marks.empty())
    rule(made);
  return {};
}

snapshot desk::at(const std::string& commit) const {
  // Until the remote has a main, this machine's stands in for it.
  const auto state = commit.empty() ? "HEAD" : commit;
  return {repo.kind,
          [source = git, state](const std::string& path) { return source.read(state, path); },
          [source = git, state](const std::string& id) {
            return source.mentions(state, R"("id":)" + json{id}.dump());
          }};
}

result<delta> desk::delta_at(const std::string& head) const {
  const auto fork = head.empty() || main.empty() ? "" : git.fork_point(main, head);
  if (fork.empty())
    return delta{};
  GITMEM_TRY(const auto paths, git.changed_paths(fork, head));
  return difference(paths, at(fork), at(head), where().now);
}

result<dossier> desk::dossier_of(const std::string& branch, std::optional<envelope> letter) const {
  dossier file{.branch = branch, .letter = std::move(letter)};
  if (const auto tip = tips.find(branch); tip != tips.end())
    file.tip = tip->second;
  if (const auto pull = std::ranges::find(pulls, branch, &pull_request::branch);
      pull != pulls.end())
    file.pull = *pull;
  if (file.pull || !settled.has_closed(file.tip.commit)) {
    GITMEM_TRY(file.changes, delta_at(file.tip.commit));
  }
  if (file.letter)
    fold(file.changes, file.letter->unsent);
  file.changes = rebased(without(file.changes, taught_by(purged_, file.changes)), at(main));
  if (kind_of(branch).is_rolling)
    file.changes = settled.without_rejected(file.changes);
  return file;
}

std::string desk::open_branch(std::string_view prefix) const {
  for (const auto& [branch, tip] : tips)
    if (branch.starts_with(prefix) && !settled.has_closed(tip.commit))
      return branch;
  return "";
}

result<std::vector<dossier>> desk::dossiers(std::string_view prefix) const {
  std::map<std::string, std::optional<envelope>> branches;
  for (const auto& [branch, tip] : tips)
    if (is_proposal_branch(branch))
      branches[branch];
  for (const auto& pull : pulls)
    branches[pull.branch];
  for (const auto& letter : outbox)
    branches[letter.branch] = letter;
  std::vector<dossier> files;
  for (auto& [branch, letter] : branches) {
    if (!branch.starts_with(prefix))
      continue;
    GITMEM_TRY(auto file, dossier_of(branch, std::move(letter)));
    if (file.pull || !file.changes.empty())
      files.push_back(std::move(file));
  }
  return files;
}

proposal desk::show(const dossier& file) const {
  const auto state = file.pull                                      ? state_by(file.pull->labels)
                     : file.tip.commit.empty()                      ? proposal_state::unsent
                     : file.tip.subject.starts_with(review_subject) ? proposal_state::reviewed
                                                                    : proposal_state::extraction;
  return {.repo = repo.kind,
          .branch = file.branch,
          .title = file.pull && !is_proposal_branch(file.branch)
                       ? one_line(file.pull->title)
                       : title_of(file.branch, file.changes),
          .state = state,
          .head = file.tip.commit,
          .number = file.number(),
          .url = file.pull     ? file.pull->url
                 : file.letter ? file.letter->url
                               : "",
          .labels = file.pull ? file.pull->labels
                              : relabelled({}, labels_for(file.changes, kind_of(file.branch)),
                                           std::max(state, proposal_state::extraction)),
          .files = paths_of(file.changes),
          .changes = describe(file.changes, where()),
          .problem = file.letter ? file.letter->problem : ""};
}

/// Only the envelope can hold what the remote does not have yet.
result<void> desk::check_discreet(const dossier& file) const {
  if (git.remote_url().empty() || !file.letter || file.letter->unsent.empty())
    return {};
  GITMEM_TRY(auto found, private_parts_of(file.letter->unsent, where()));
  for (const auto& id : found.ids)
    if (file.changes.facts.find(id) != nullptr)
      found.paths.push_back(id);
  if (found.paths.empty())
    return {};
  return fail(errc::refused,
              "the text of a private fact or a secret is in {}; forget that, or drop this with "
              "'gitmem review reject {}'",
              join(found.paths, ", "), file.branch);
}

result<void> desk::push(dossier& file, std::string_view subject_prefix) {
  GITMEM_CHECK(check_discreet(file));
  GITMEM_TRY(const auto files, lay_out(file.changes, at(main), stamp()));
  const auto subject = format("{}{}", subject_prefix, title_of(file.branch, file.changes));
  const bool starts_anew = !file.pull && settled.has_closed(file.tip.commit);
  GITMEM_TRY(const auto commit,
             git.commit(main, starts_anew ? "" : file.tip.commit, files, subject));
  GITMEM_CHECK(git.move({{file.branch, file.tip.commit, commit}}));
  tips[file.branch] = file.tip = {commit, subject};
  if (file.letter) {
    file.letter->unsent = {};
    file.letter->writes = 0;
    file.letter->sent = now();
    file.letter->has_local_branch = git.remote_url().empty();
  }
  return {};
}

result<void> desk::announce(dossier& file) {
  if (!hub)
    return {};
  const auto title = title_of(file.branch, file.changes);
  const auto body = body_of(file.branch, file.changes, where());
  if (file.pull && is_proposal_branch(file.branch)) {
    GITMEM_TRY(file.pull, hub->rewrite(file.pull->number, title, body));
  }
  auto pull = file.pull.value_or(pull_request{.is_open = false});
  if (!pull.is_open) {
    GITMEM_TRY(pull, hub->open(file.branch, title, body));
  }
  pull.labels = relabelled(pull.labels, labels_for(file.changes, kind_of(file.branch)),
                           proposal_state::extraction);
  file.pull = pull;
  return hub->set_labels(pull.number, pull.labels);
}

void desk::rule(const ruling& made) {
  operations.emplace_back(settled.add(made, where().now));
}

void desk::file_away(const dossier& file, const std::string& problem) {
  if (!file.letter)
    return;
  auto letter = *file.letter;
  letter.branch = file.branch;
  letter.problem = problem;
  if (file.pull) {
    letter.number = file.pull->number;
    letter.url = file.pull->url;
  }
  operations.emplace_back(store(letter));
}

void desk::hand_over(std::vector<changeset>& changes, const std::string& message) {
  if (!operations.empty())
    changes.push_back({repo, message, std::exchange(operations, {})});
}

std::size_t number_in(std::string_view words) {
  const auto digits = trim(words, "# ");
  std::size_t number = 0;
  return std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end() ? number : 0;
}

result<std::pair<desk, dossier>> look_up(const std::string& wanted, std::optional<repo_kind> only,
                                         const workspace& where, bool fetches) {
  // Each repository counts its own pull requests, so a number is the project's unless told.
  const auto number = number_in(wanted);
  if (number > 0 && !only && where.has_project())
    only = repo_kind::project;
  GITMEM_TRY(auto desks, desk::open_all(where, only));
  std::vector<std::pair<desk, dossier>> found;
  for (auto& each : desks) {
    if (fetches)
      GITMEM_CHECK(each.refresh());
    GITMEM_TRY(auto files, each.dossiers());
    for (auto& file : files) {
      if (file.branch == wanted || (number > 0 && file.number() == number))
        return std::pair{std::move(each), std::move(file)};
      if (!wanted.empty() && (number == 0 || !each.hub) && contains(file.branch, lower(wanted)))
        found.emplace_back(each, std::move(file));
    }
  }
  if (found.size() > 1)
    return fail(errc::invalid, "'{}' is part of both {} and {}; give more of the branch",
                one_line(wanted), found[0].second.branch, found[1].second.branch);
  if (found.empty())
    return fail(errc::not_found, "no open proposal is '{}'; 'gitmem review list' shows them",
                one_line(wanted));
  return std::move(found.front());
}

}  // namespace gitmem::proposals
