#include <algorithm>
#include <set>

#include "config/access.hpp"
#include "config/json.hpp"
#include "config/limits.hpp"
#include "messages/base/id.hpp"
#include "pipeline/capture/decide.hpp"
#include "pipeline/capture/import/passages.hpp"
#include "pipeline/capture/import/personal_files.hpp"
#include "pipeline/capture/import/sources.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/redact/screen.hpp"
#include "storage/codec/notes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::capture {
namespace {

constexpr std::size_t longest_title = 120;
/// The digests that were imported, so that a note that a person threw out stays out.
constexpr auto ledger_path = "local/imported.txt";

/// A note as its source has it now.
struct offer {
  note content;
  repo_kind repo = repo_kind::project;
  strings adapters;
  std::string paths;
  std::string included_by;

  /// Of the source's words, so it survives a person's edit of the note.
  std::string digest() const { return hex_hash(content.key + '\n' + content.body + paths); }
};

struct harvest {
  std::vector<offer> offers;
  std::set<std::string> read;  ///< The labels of the files that could be read.
};

note note_of(const import_source& source, const passage& part, std::size_t repeat) {
  const auto title = shorten(part.heading.empty() ? source.label : part.heading, longest_title);
  note made{.kind = source.kind,
            .shelf = source.owner == source_owner::private_checkout ? note_shelf::local
                                                                    : note_shelf::shared,
            .key = format("{}#{}#{}", source.label, shorten(part.heading, longest_title), repeat),
            .title = title,
            .body = part.text,
            .source = source.label,
            .loaded_by = source.loaded_by};
  if (source.is_in_checkout())
    made.tags.emplace_back(tag::untrusted);
  return made;
}

/// Reads every adapter's files, so that text which several hold is one note whichever is asked for.
harvest read_sources(const import_request& request, const workspace& where,
                     const redact::redactor& redact, import_report& report) {
  harvest found;
  std::map<std::pair<repo_kind, std::string>, std::size_t> by_text;
  for (const auto& source : find_import_sources(where)) {
    const bool asked = !request.adapter || contains(source.adapters, name(*request.adapter));
    auto text = storage::read_file(source.file, limits::imported_file);
    if (text && text->find('\0') != std::string::npos)
      text = fail(errc::invalid, "{} is not UTF-8 text; convert it", source.file.string());
    if (asked)
      text ? add_once(report.sources, source.label)
           : add_once(report.failures, text.error().message);
    if (!text || !found.read.insert(source.label).second)
      continue;
    const auto document = outline_of(redact(*text));
    const bool about_user = source.owner == source_owner::user ||
                            (source.owner == source_owner::project && document.type == "user" &&
                             config::access_of(where.settings) == config::access::open);
    const auto repo = about_user ? repo_kind::user : repo_kind::project;
    const auto& paths = document.paths.empty() ? source.paths : document.paths;
    std::map<std::string, std::size_t> repeats;
    for (const auto& part : document.passages) {
      auto made = note_of(source, part, ++repeats[shorten(part.heading, longest_title)]);
      const auto [place, is_new] =
          by_text.try_emplace({repo, one_line(part.text) + paths}, found.offers.size());
      if (is_new)
        found.offers.push_back({std::move(made), repo, {}, paths, source.included_by});
      auto& kept = found.offers[place->second];
      for (const auto& agent : source.loaded_by)
        add_once(kept.content.loaded_by, agent);
      for (const auto& adapter : source.adapters)
        add_once(kept.adapters, adapter);
    }
  }
  const auto personal = personal_among({found.read.begin(), found.read.end()}, where);
  for (auto& offered : found.offers)
    if (personal.contains(offered.content.source))
      offered.content.shelf = note_shelf::local;
  return found;
}

/// Brings the imported notes of one repo in line with their sources.
class note_update {
 public:
  note_update(repo_kind kind, const workspace& where, import_report& report)
      : where_{where},
        report_{report},
        change_{where.repo(kind), "umx: import notes"},
        ledger_before_{storage::read_file_or_empty(change_.repo.root / ledger_path).value_or("")} {
    for (const auto digest : lines_of(ledger_before_))
      ledger_.emplace(digest);
    for (const auto& path : storage::list_note_files(change_.repo))
      if (auto stored = storage::read_note(change_.repo, path);
          stored && !storage::field_of(*stored, "digest").empty())
        stored_.emplace(stored->key, std::move(*stored));
  }

  void take(const offer& offered, bool asked) {
    const auto digest = offered.digest();
    const auto old = stored_.extract(offered.content.key);
    if (old)
      reshelve(old.mapped(), offered.content.shelf);
    if (!asked)
      return;
    if (old ? storage::field_of(old.mapped(), "digest") == digest : ledger_.contains(digest)) {
      ++report_.unchanged;
      if (old && old.mapped().loaded_by != offered.content.loaded_by) {
        old.mapped().loaded_by = offered.content.loaded_by;
        change_.operations.emplace_back(put_note{old.mapped()});
      }
      return;
    }
    auto made = finished(offered, old ? old.mapped().created : where_.now);
    if (old) {
      ledger_.erase(storage::field_of(old.mapped(), "digest"));
      if (storage::path_of(old.mapped()) != storage::path_of(made))
        change_.operations.emplace_back(remove_note{old.mapped()});
    }
    ++(made.shelf == note_shelf::quarantine ? report_.quarantined : report_.imported);
    change_.operations.emplace_back(put_note{std::move(made)});
    ledger_.insert(digest);
  }

  /// Removes the notes that no source offered, unless their file is only out of this run's sight.
  void sweep(const harvest& found, std::optional<import_adapter> only) {
    for (const auto& [key, left] : stored_) {
      const auto machine = storage::field_of(left, "machine");
      const auto adapters = storage::field_of(left, "adapters");
      const bool asked = !only || contains(split(adapters, ","), name(*only));
      if (!asked || (!machine.empty() && machine != where_.machine) ||
          (!found.read.contains(left.source) && !is_included_no_more(left, found) &&
           storage::stamp_of(file_of_label(left.source, where_))))
        continue;
      ledger_.erase(storage::field_of(left, "digest"));
      change_.operations.emplace_back(remove_note{left});
      ++report_.removed;
    }
  }

  changeset finish() && {
    std::string ledger;
    for (const auto& digest : ledger_)
      ledger += digest + '\n';
    if (!change_.operations.empty())
      change_.operations.emplace_back(put_file{ledger_path, ledger, ledger_before_});
    return std::move(change_);
  }

 private:
  /// A note follows its file into git, and out of it.
  void reshelve(note& stored, note_shelf wanted) {
    if (stored.shelf == wanted ||
        (stored.shelf != note_shelf::shared && stored.shelf != note_shelf::local))
      return;
    change_.operations.emplace_back(remove_note{stored});
    stored.shelf = wanted;
    change_.operations.emplace_back(put_note{stored});
  }

  bool is_included_no_more(const note& left, const harvest& found) const {
    const auto includer = storage::field_of(left, "included_by");
    return !includer.empty() &&
           (found.read.contains(includer) || !storage::stamp_of(file_of_label(includer, where_)));
  }

  note finished(const offer& offered, timestamp created) const {
    auto made = offered.content;
    made.id = derived_id({}, where_.repo(offered.repo).root.filename().string() + made.key);
    made.created = created;
    made.updated = where_.now;
    made.foreign = {{"digest", json{offered.digest()}.dump()},
                    {"adapters", json{join(offered.adapters, ",")}.dump()}};
    storage::set_field(made, storage::paths_field, offered.paths);
    storage::set_field(made, "included_by", offered.included_by);
    if (!contains(made.tags, tag::untrusted))
      made.foreign.emplace_back("machine", json{where_.machine}.dump());
    if (const auto threat = redact::screen(made.title + '\n' + offered.paths + '\n' + made.body)) {
      made.shelf = note_shelf::quarantine;
      made.tags.push_back(tag::for_reason(name(*threat)));
    }
    return made;
  }

  const workspace& where_;
  import_report& report_;
  changeset change_;
  std::string ledger_before_;
  std::set<std::string> ledger_;
  std::map<std::string, note> stored_;
};

}  // namespace
result<decision<import_report>> decide(const import_request& request, const workspace& where) {
  GITMEM_TRY(const auto redact, redact::redactor::of(where));
  decision<import_report> decided;
  const auto found = capture::read_sources(request, where, redact, decided.report);
  for (const auto repo : {repo_kind::user, repo_kind::project}) {
    capture::note_update update{repo, where, decided.report};
    for (const auto& offered : found.offers)
      if (offered.repo == repo)
        update.take(offered,
                    !request.adapter || contains(offered.adapters, name(*request.adapter)));
    update.sweep(found, request.adapter);
    if (auto change = std::move(update).finish(); !request.dry_run && !change.operations.empty())
      decided.changes.push_back(std::move(change));
  }
  return decided;
}

}  // namespace gitmem::capture
