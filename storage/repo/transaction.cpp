#include "storage/repo/transaction.hpp"

#include "config/paths.hpp"
#include "messages/base/names.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/notes.hpp"
#include "storage/git/git_state.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"
#include "storage/sessions/session_codec.hpp"
#include "storage/state/kept_sessions.hpp"
#include "storage/state/removals.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::storage::inline repo {
namespace {

void replace(file_change& change, payload content) {
  change = {.before = change.before, .pieces = {std::move(content)}};
}

void remove(file_change& change) {
  change = {.before = change.before, .removes = true};
}

void append(file_change& change, payload content) {
  change.removes = false;
  change.pieces.push_back(std::move(content));
}

std::uint64_t size_of(const file_change& change) {
  std::uint64_t size = change.keeps_content && change.before ? change.before->size : 0;
  for (const auto& piece : change.pieces)
    size +=
        std::visit(overloaded{[](const std::string& bytes) { return std::uint64_t{bytes.size()}; },
                              [](const staged_file& staged) {
                                return stamp_of(*staged).value_or(file_stamp{}).size;
                              }},
                   piece);
  return size;
}

bool is_link(const fs::path& path) {
  std::error_code missing;
  return fs::is_symlink(path, missing);
}

tl::unexpected<error> moved_on(std::string_view what) {
  return fail(errc::conflict, "{} has changed in the meantime; try again", what);
}

}  // namespace

transaction::transaction(repo_ref repo, git_repo git, revision stamp)
    : repo_{std::move(repo)}, git_{std::move(git)}, stamp_{std::move(stamp)} {}

result<void> transaction::apply(const changeset& changes) {
  GITMEM_TRY(const bool is_news,
             changes.only_once_for.empty() ? true : note_job(changes.only_once_for));
  if (!is_news)
    return {};
  for (const auto& step : changes.operations)
    GITMEM_CHECK(std::visit([this](const auto& each) { return this->apply(each); }, step));
  return {};
}

file_changes transaction::finish() && {
  for (const auto& [place, file] : fact_files_) {
    auto& markdown = changes_.at(path_of(place));
    auto& sidecar = changes_.at(sidecar_path(path_of(place)));
    if (file.is_blank() && !is_link(repo_.root / path_of(place))) {
      remove(markdown);
      remove(sidecar);
    } else {
      replace(markdown, file.render());
      replace(sidecar, file.render_sidecar());
    }
  }
  return std::move(changes_);
}

result<void> transaction::apply(const add_fact& step) {
  auto item = step.added;
  if (!step.restores)
    GITMEM_CHECK(pass_full_files(item));
  GITMEM_TRY(auto* file, facts_at(item.place));
  if (file->find(item.id) != nullptr || file->says_already(item))
    return moved_on(path_of(item.place));
  if (fact_text(item.text).empty())
    return fail(errc::invalid, "a fact needs text");
  if (step.restores)
    GITMEM_CHECK(record_removal(item, std::nullopt));
  item.revised = stamp_;
  file->put(std::move(item));
  return {};
}

result<void> transaction::apply(const revise_fact& step) {
  GITMEM_TRY(auto* from, holder_of(step.before));
  GITMEM_TRY(auto* to, facts_at(step.after.place));
  if (from != to || step.before.id != step.after.id)
    from->erase(step.before.id);
  auto item = step.after;
  item.revised = stamp_;
  // The later revision wins a merge, also if the clock has gone back since the one before.
  if (const auto& last = step.before.revised)
    item.revised->time = std::max(stamp_.time, last->time + timestamp::duration{1});
  to->put(std::move(item));
  return {};
}

result<void> transaction::apply(const remove_fact& step) {
  GITMEM_TRY(auto* file, holder_of(step.before));
  file->erase(step.before.id);
  return record_removal(step.before, step.reason);
}

result<void> transaction::apply(const add_tombstone& step) {
  GITMEM_TRY(const auto* clock, ledger());
  auto added = step.added;
  added.created = clock->after_records(added.fact_id, added.created);
  return apply(
      append_line{step.local ? config::layout::local_tombstones : config::layout::tombstones,
                  encode_tombstone(added)});
}

result<void> transaction::apply(const append_events& step) {
  GITMEM_CHECK(check_session_id(step.meta.id));
  GITMEM_TRY(auto* change, change_of(session_path(step.meta.id)));
  if (step.decided_on_size && *step.decided_on_size != size_of(*change))
    return moved_on("session " + step.meta.id);
  if (step.replaces || size_of(*change) == 0)
    replace(*change, encode_meta(step.meta));
  append(*change, step.lines);
  return {};
}

result<void> transaction::apply(const put_note& step) {
  return apply(put_file{path_of(step.stored), encode_note(step.stored)});
}

result<void> transaction::apply(const remove_note& step) {
  const auto usual = path_of(step.before);
  if (stamp_of(repo_.root / usual))
    return apply(remove_file{usual});
  // A person has renamed it, or wrote it in the first place.
  for (const auto& path : list_note_files(repo_, step.before.shelf))
    if (const auto held = read_note(repo_, path); held && held->id == step.before.id)
      return apply(remove_file{path});
  return apply(remove_file{usual});
}

result<void> transaction::apply(const put_file& step) {
  GITMEM_TRY(auto* change, change_of(step.path));
  if (step.decided_on) {
    GITMEM_TRY(const auto content, content_of(step.path));
    if (content != *step.decided_on)
      return moved_on(step.path);
  }
  replace(*change, step.content);
  return {};
}

result<void> transaction::apply(const append_line& step) {
  GITMEM_TRY(auto* change, change_of(step.path));
  if (step.path == config::layout::removals || step.path == config::layout::local_removals)
    return ledger().map(
        [&](const ledger_clock* clock) { append(*change, clock->in_sequence(step.line)); });
  append(*change, step.line.ends_with('\n') ? step.line : step.line + '\n');
  return {};
}

result<void> transaction::apply(const remove_file& step) {
  GITMEM_TRY(auto* change, change_of(step.path));
  if (step.decided_on_size && *step.decided_on_size != size_of(*change))
    return moved_on(step.path);
  remove(*change);
  return {};
}

result<void> transaction::apply(const commit_work_tree& /*step*/) {
  GITMEM_TRY(const auto paths, git_.changed_paths());
  for (const auto& path : paths)
    GITMEM_CHECK(change_of(path));
  return {};
}

/// It comes after the merge's other operations, and so sees every file that they write.
result<void> transaction::apply(const record_merge& step) {
  if (git_.head() != step.ours)
    return moved_on("the last commit");
  GITMEM_TRY(const auto edited, git_.changed_paths());
  for (const auto& path : edited)
    if (changes_.contains(path))
      return moved_on(path);
  for (const auto& [path, change] : changes_)
    if (change.before && !is_machine_local(path) && !is_live_session(path) && !git_.tracks(path))
      return fail(errc::refused, "the merge would overwrite {}, which git does not have; move it",
                  (repo_.root / path).string());
  return {};
}

result<bool> transaction::note_job(const std::string& id) {
  // A job is sent again within moments of its daemon's death, so a short memory is enough.
  constexpr std::size_t kept_bytes = 4000;
  GITMEM_TRY(const auto recent, content_of(config::layout::recent_jobs));
  if (contains(recent, id + '\n'))
    return false;
  GITMEM_CHECK(apply(
      put_file{config::layout::recent_jobs, format("{}{}\n", tail_bytes(recent, kept_bytes), id)}));
  return true;
}

result<void> transaction::pass_full_files(fact& item) const {
  // Each write renders, indexes and commits its whole file.
  constexpr std::uint64_t full = std::uint64_t{40} << 10;
  const auto file = [&] { return repo_.root / path_of(item.place); };
  fs::path last_full;
  for (; !is_path_scope(item.place.scope) && stamp_of(file()).value_or(file_stamp{}).size >= full;
       ++item.place.part)
    last_full = file();
  // A job that is sent again may have filled that file.
  GITMEM_TRY(const auto content, last_full.empty() ? "" : read_file(last_full));
  return contains(content, format("\"id\":\"{}\"", item.id)) ? moved_on("fact " + item.id)
                                                             : result<void>{};
}

result<fact_file*> transaction::facts_at(const fact_place& place) {
  if (const auto open = fact_files_.find(place); open != fact_files_.end())
    return &open->second;
  if (place.topic.empty() || contains(place.topic, "/"))
    return fail(errc::invalid, "'{}' is no topic", place.topic);
  // Stamped before it is read, so that an edit in between shows.
  GITMEM_CHECK(change_of(path_of(place)));
  GITMEM_CHECK(change_of(sidecar_path(path_of(place))));
  // A file that was saved as `.MD` is written back under the usual name.
  if (const auto saved = as_saved(repo_.root, path_of(place)); saved != path_of(place))
    GITMEM_CHECK(apply(remove_file{saved}));
  const auto committed = [this](const std::string& path) { return git_.committed(path); };
  GITMEM_TRY(auto file, fact_file::read(repo_, place, committed));
  for (const auto& problem : file.problems())
    if (problem.line == 0)
      return fail(errc::invalid, "cannot add to {}: {}", (repo_.root / problem.file).string(),
                  problem.reason);
  return &fact_files_.emplace(place, std::move(file)).first->second;
}

result<fact_file*> transaction::holder_of(const fact& expected) {
  GITMEM_TRY(auto* file, facts_at(expected.place));
  const auto* stored = file->find(expected.id);
  if (stored == nullptr || *stored != expected)
    return moved_on("fact " + expected.id);
  return file;
}

result<void> transaction::record_removal(const fact& item, std::optional<removal_reason> reason) {
  return apply(
      append_line{is_local(item.place) ? config::layout::local_removals : config::layout::removals,
                  encode_removal(item.id, reason, stamp_)});
}

result<const ledger_clock*> transaction::ledger() {
  if (!ledger_) {
    GITMEM_TRY(ledger_, ledger_clock::read(repo_));
  }
  return &*ledger_;
}

result<file_change*> transaction::change_of(const std::string& path) {
  const auto normal = fs::path{path}.lexically_normal();
  if (normal.empty() || normal.is_absolute() || *normal.begin() == ".." ||
      *normal.begin() == ".git")
    return fail(errc::refused, "'{}' is no file of the memory repo", path);
  // Such a link may have come with a clone, and point to any file of this machine.
  if (is_link(repo_.root / normal) && is_tracked_link(repo_.root, normal))
    return fail(errc::refused,
                "{} is committed as a symbolic link, and gitmem writes through no such link; if it "
                "is yours, run `git rm --cached {}` in {}",
                normal.string(), normal.string(), repo_.root.string());
  const auto [entry, is_new] = changes_.try_emplace(normal);
  if (is_new)
    entry->second = {.before = stamp_of(repo_.root / normal), .keeps_content = true};
  return &entry->second;
}

result<std::string> transaction::content_of(const std::string& path) {
  GITMEM_TRY(const auto* change, change_of(path));
  GITMEM_TRY(auto content, change->keeps_content ? read_file_or_empty(repo_.root / path) : "");
  for (const auto& piece : change->pieces) {
    const auto* staged = std::get_if<staged_file>(&piece);
    GITMEM_TRY(const auto more,
               staged != nullptr ? read_file(**staged) : std::get<std::string>(piece));
    content += more;
  }
  return content;
}

}  // namespace gitmem::storage::inline repo
