#include "pipeline/sync/outgoing_tree.hpp"

#include <algorithm>
#include <unordered_set>

#include "config/sync_settings.hpp"
#include "messages/model/changeset.hpp"
#include "pipeline/capture/import/personal_files.hpp"
#include "pipeline/purge/traces.hpp"
#include "pipeline/redact/stored_secrets.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "pipeline/sync/missing_sessions.hpp"
#include "pipeline/sync/private_texts.hpp"
#include "storage/codec/notes.hpp"
#include "storage/state/purged.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::sync {
namespace {

using storage::file_tree;

/// Stored secrets are looked for in ids and keys too, which the redactor is not shown.
result<file_redactor> redactor_for(private_texts texts, const workspace& where) {
  GITMEM_TRY(auto redacted, redact::redactor::of(where));
  append_all(texts.everywhere, redact::stored_secrets(where.home));
  return file_redactor::create(std::move(redacted), texts);
}

/// Earlier releases quoted the forgotten fact. The lines of `known` stay.
std::string without_quotations(std::string_view tombstones, std::string_view known) {
  std::string lines{tombstones};
  for (const auto line : lines_of(tombstones))
    for (auto& stone : storage::parse_tombstones(line))
      if (storage::whole_literal(stone.match) && !contains(known, line)) {
        stone.match.clear();
        lines = replace_all(lines, line, storage::encode_tombstone(stone));
      }
  return lines;
}

/// A line that a person deleted leaves its entry in the sidecar. Those that `known` has stay.
std::string without_orphans(const std::string& sidecar, std::string_view facts,
                            std::string_view known) {
  const auto ids_in = [](std::string_view text) {
    const auto words = split(text, "\"");
    return std::unordered_set<std::string_view>{words.begin(), words.end()};
  };
  const auto present = ids_in(facts);
  const auto pushed = ids_in(known);
  auto entries = json::parse_or_null(sidecar)["facts"].entries();
  const auto orphans = std::erase_if(entries, [&](const json::member& entry) {
    return !present.contains(entry.first) && !pushed.contains(entry.first);
  });
  return orphans == 0 ? sidecar : json::object({{"facts", json::object(entries)}}).pretty();
}

class packer {
 public:
  packer(repo_view& repo, const file_tree& theirs, const run& current)
      : repo_{repo}, theirs_{theirs}, run_{current}, summaries_{current.repo()} {}

  result<outgoing_tree> pack() && {
    GITMEM_TRY(load_.files, repo_.objects.files_of(repo_.head));
    GITMEM_TRY(purged_, storage::purged_sessions::read(run_.repo()));
    GITMEM_TRY(redact_, redact::redactor::of(run_.where));
    has_new_purges_ = file_at(load_.files, config::layout::purged_sessions) !=
                      file_at(theirs_, config::layout::purged_sessions);
    GITMEM_TRY(const auto missing, missing_sessions(theirs_, load_.files, repo_.objects));
    for (const auto& path : differing_paths(load_.files, theirs_))
      GITMEM_CHECK(stays_here(path) || std::ranges::binary_search(missing, path)
                       ? leave_as_it_is(path)
                       : look_through(path));
    leave_out_personal_notes();
    return std::move(load_);
  }

 private:
  bool stays_here(const std::string& path) const {
    const auto kind = kind_of(path);
    if (holds_sessions(kind))
      return !run_.where.settings.of<config::sync_settings>().shares_sessions() ||
             contains(repo_.state.kept, path);
    return kind == file_kind::machine_local ||
           contains(repo_.state.held,
                    held_entry(path, file_at(theirs_, path), file_at(load_.files, path)));
  }

  /// The remote keeps its version, but for the sessions that were purged.
  result<void> leave_as_it_is(const std::string& path) {
    const auto kind = kind_of(path);
    const bool is_purged =
        kind == file_kind::session && purged_.holds(fs::path{path}.stem().native());
    set_file(load_.files, path, is_purged ? std::nullopt : file_at(theirs_, path));
    if (kind == file_kind::session || !holds_sessions(kind) || !theirs_.contains(path) ||
        !(has_new_purges_ || run_.replaces_remote))
      return {};
    GITMEM_TRY(std::optional<std::string> archive, content_at(theirs_, path, repo_.objects));
    for (const auto& id : purged_.ids())
      archive = archive ? purge::filter_removing({.session = id}).file(path, *archive) : archive;
    load_.files.erase(path);
    return archive ? put(path, *archive) : result<void>{};
  }

  result<void> put(const std::string& path, std::string_view content) {
    GITMEM_TRY(const auto file, repo_.objects.write(content));
    load_.files[path].blob = file.blob;
    return {};
  }

  /// What the remote has already is no news, and passes.
  result<void> look_through(const std::string& path) {
    const auto file = file_at(load_.files, path);
    if (!file || !file->is_regular())
      return {};
    const auto kind = kind_of(path);
    if (!holds_sessions(kind) && !theirs_.contains(path) && redact_.named_by_user()(path) != path) {
      load_.redacted.push_back(path);
      return leave_as_it_is(path);
    }
    GITMEM_CHECK(prepare_scrubbers());
    GITMEM_TRY(const auto known, content_at(theirs_, path, repo_.objects));
    GITMEM_TRY(const auto ours, content_at(load_.files, path, repo_.objects));
    // What is said around a private fact tends to give it away in other words.
    if (holds_sessions(kind) && private_facts_) {
      private_facts_->accept(path, known);
      if (private_facts_->clean(path, ours) != ours) {
        load_.kept_sessions.push_back(path);
        return leave_as_it_is(path);
      }
    }
    if (kind == file_kind::note && !theirs_.contains(path))
      if (const auto item = storage::decode_note(ours, path); item && quotes_a_file(item->kind))
        sources_of_new_notes_.emplace(path, item->source);
    GITMEM_TRY(const auto fit, without_dead_text(path, ours, known));
    secrets_->accept(path, known);
    const auto clean = secrets_->clean(path, fit);
    GITMEM_CHECK(clean == ours ? result<void>{} : put(path, clean));
    if (clean != fit && clean != known)
      load_.redacted.push_back(path);
    return {};
  }

  /// Some files go on quoting a fact for a while after it has gone.
  result<std::string> without_dead_text(const std::string& path, const std::string& content,
                                        std::string_view known) {
    if (kind_of(path) == file_kind::sidecar)
      return content_at(load_.files, fact_file_of(path), repo_.objects).map([&](const auto& facts) {
        return without_orphans(content, facts, known);
      });
    if (kind_of(path) == file_kind::derived)
      return summaries_.without_strays(path, content, known);
    return path == config::layout::tombstones ? without_quotations(content, known) : content;
  }

  /// Most syncs have nothing to send, and need none.
  result<void> prepare_scrubbers() {
    if (secrets_)
      return {};
    GITMEM_TRY(auto texts, find_private_texts(run_.where, run_.kind));
    if (!texts.everywhere.empty()) {
      GITMEM_TRY(private_facts_, file_redactor::create({}, {texts.everywhere}));
    }
    GITMEM_TRY(secrets_, redactor_for(std::move(texts), run_.where));
    return {};
  }

  /// Earlier releases shared them, and the next import moves them to `local/`.
  void leave_out_personal_notes() {
    strings sources;
    for (const auto& [path, source] : sources_of_new_notes_)
      add_once(sources, source);
    const auto personal = capture::personal_among(sources, run_.where);
    for (const auto& [path, source] : sources_of_new_notes_)
      if (personal.contains(source))
        load_.files.erase(path);
  }

  repo_view& repo_;
  const file_tree& theirs_;
  const run& run_;
  summary_editor summaries_;
  storage::purged_sessions purged_;
  bool has_new_purges_ = false;
  redact::redactor redact_;
  std::optional<file_redactor> secrets_;
  std::optional<file_redactor> private_facts_;
  std::map<std::string, std::string> sources_of_new_notes_;
  outgoing_tree load_;
};

}  // namespace

result<outgoing_tree> pack(repo_view& repo, const file_tree& theirs, const run& current) {
  return packer{repo, theirs, current}.pack();
}

result<changeset> rewrite_as_pushed(const run& current) {
  GITMEM_TRY(auto texts, find_private_texts(current.where, current.kind));
  // The user's own sessions may go on saying what the user's memory knows.
  texts.in_records.clear();
  GITMEM_TRY(auto secrets, redactor_for(std::move(texts), current.where));
  const auto shared = std::make_shared<file_redactor>(std::move(secrets));
  history_filter filter{
      .file =
          [shared](std::string_view path, std::string_view content) {
            return path.starts_with("local/") ? std::nullopt
                                              : std::optional{shared->clean(path, content)};
          },
      .message = [shared](std::string_view message) { return shared->hide(message); }};
  return changeset{current.repo(),
                   "umx: rewrite history",
                   {filter_history{std::make_shared<const history_filter>(std::move(filter))}}};
}

}  // namespace gitmem::sync
