#include <unordered_set>

#include <re2/re2.h>

#include "config/schema.hpp"
#include "config/sync_settings.hpp"
#include "messages/base/id.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/redact/screen.hpp"
#include "pipeline/sync/fact_sheet.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "pipeline/sync/outgoing_redaction.hpp"
#include "pipeline/sync/steps.hpp"
#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"
#include "storage/state/removals.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::sync {
namespace {

std::string lines_added(std::string_view before, std::string_view after) {
  const auto old = lines_of(before);
  const std::unordered_set<std::string_view> known{old.begin(), old.end()};
  std::string added;
  for (const auto line : lines_of(after))
    if (!known.contains(line))
      added.append(line).push_back('\n');
  return added;
}

/// The code of why a fact may not be used; empty if it may.
std::string_view objection_to(const fact& item) {
  if (const auto threat = redact::screen(item.text))
    return name(*threat);
  const bool refuses_all = !item.guard.empty() && RE2::PartialMatch("", {item.guard, RE2::Quiet});
  return refuses_all ? "guard_refuses_everything" : "";
}

result<void> check_schema_version(std::string_view content) {
  const auto found = config::parse_schema_version(content);
  if (found <= config::schema_version)
    return {};
  return fail(errc::refused,
              "the remote has schema version {}, and this gitmem writes {}; upgrade gitmem", *found,
              config::schema_version);
}

class arrival_vetter {
 public:
  arrival_vetter(versions<storage::file_tree>& trees, storage::blob_store& blobs,
                 storage::sync_state& state, const run& current, file_redactor secrets)
      : trees_{trees}, blobs_{blobs}, state_{state}, run_{current}, secrets_{std::move(secrets)} {}

  result<checked_arrivals> vet() && {
    const auto held_before = std::exchange(state_.held, {});
    strings fact_files;
    for (const auto& path : differing_paths(trees_.ours, trees_.theirs)) {
      const auto [base, ours, theirs] =
          trees_.map([&](const storage::file_tree& tree) { return file_at(tree, path); });
      const auto kind = kind_of(path);
      const bool was_held = contains(held_before, held_entry(path, base, ours));
      if (was_held)
        set_file(trees_.base, path, ours);
      if (kind == file_kind::machine_local || (theirs && !theirs->is_regular())) {
        if (theirs && theirs != base && !path.starts_with("meta/"))
          found_.kept_out.ignored.push_back(path);
        keep_ours(path);
      } else if (was_held && theirs == base) {
        hold(path);
      } else if (theirs && theirs != base) {
        GITMEM_CHECK(vet_file(path, kind));
        if (kind == file_kind::facts || kind == file_kind::sidecar)
          add_once(fact_files, kind == file_kind::facts ? path : fact_file_of(path));
      }
    }
    for (const auto& path : fact_files)
      GITMEM_CHECK(vet_facts(path));
    return std::move(found_);
  }

 private:
  void keep_ours(const std::string& path) {
    set_file(trees_.base, path, file_at(trees_.ours, path));
    set_file(trees_.theirs, path, file_at(trees_.ours, path));
  }

  void note_arrival(const std::string& session) {
    found_.local_writes.emplace_back(
        append_line{storage::arrived_sessions_file, one_line(session)});
  }

  /// The remote keeps its version, and we ours.
  void hold(const std::string& path) {
    state_.held.push_back(
        held_entry(path, file_at(trees_.theirs, path), file_at(trees_.ours, path)));
    keep_ours(path);
  }

  result<void> vet_file(const std::string& path, file_kind kind) {
    using enum file_kind;
    GITMEM_TRY(const auto ours, content_at(trees_.ours, path, blobs_));
    GITMEM_TRY(const auto theirs, content_at(trees_.theirs, path, blobs_));
    if (kind == schema_version)
      return check_schema_version(theirs);
    if (kind == session && ours.empty())
      note_arrival(fs::path{path}.stem());
    if (kind == archive_index)
      for (const auto& [id, entry] : json::parse_or_null(theirs).entries())
        if (!storage::stamp_of(run_.repo().root / storage::session_path(id)) && !contains(ours, id))
          note_arrival(id);
    // A change to reviewed facts would be reverted, so there they are redacted by review alone.
    if ((kind == facts || kind == sidecar) &&
        run_.where.settings.of<config::sync_settings>().is_governed())
      return {};
    secrets_.accept(path, ours);
    const auto clean = secrets_.clean(path, theirs);
    const bool is_said = storage::is_markdown(path) && kind != facts;
    if (const auto threat = is_said ? redact::screen(lines_added(ours, clean)) : std::nullopt) {
      if (kind != derived)
        quarantine_document(path, clean, name(*threat));
      hold(path);
    } else if (clean != theirs || trees_.theirs.at(path).mode != storage::stored_file::plain) {
      GITMEM_TRY(trees_.theirs[path], blobs_.write(clean));
    }
    return {};
  }

  void quarantine_document(const std::string& path, const std::string& text,
                           std::string_view code) {
    const auto now = run_.where.now;
    const auto key = "remote/" + path;
    found_.local_writes.emplace_back(put_note{{.id = derived_id({}, key),
                                               .shelf = note_shelf::quarantine,
                                               .key = key,
                                               .title = "From the remote",
                                               .body = valid_utf8(text),
                                               .source = path,
                                               .tags = {tag::for_reason(code)},
                                               .created = now,
                                               .updated = now}});
    ++found_.kept_out.quarantined;
  }

  result<std::vector<fact>> facts_in(const storage::file_tree& tree,
                                     const std::string& path) const {
    fact_file_text text;
    GITMEM_TRY(text.markdown, content_at(tree, path, blobs_));
    GITMEM_TRY(text.sidecar, content_at(tree, storage::sidecar_path(path), blobs_));
    GITMEM_TRY(const auto before, content_at(trees_.base, path, blobs_));
    return read_sheet(storage::place_of(run_.kind, path).value_or(fact_place{}), text, before,
                      run_.where.now)
        .facts;
  }

  result<void> vet_facts(const std::string& path) {
    GITMEM_TRY(const auto ours, facts_in(trees_.ours, path));
    GITMEM_TRY(const auto theirs, facts_in(trees_.theirs, path));
    std::set<std::array<std::string_view, 3>> known;
    for (const auto& item : ours)
      if (is_active(item))
        known.insert({item.id, item.text, item.guard});
    for (const auto& item : theirs)
      if (is_active(item) && !known.contains({item.id, item.text, item.guard}))
        if (const auto code = objection_to(item); !code.empty())
          GITMEM_CHECK(quarantine_fact(item, code));
    return {};
  }

  /// A local record buries the fact, and a copy waits for a person's word.
  result<void> quarantine_fact(const fact& item, std::string_view code) {
    const auto& where = run_.where;
    found_.local_writes.emplace_back(append_line{
        config::layout::local_removals,
        storage::encode_removal(item.id, removal_reason::withdraw, {where.now, where.machine})});
    ++found_.kept_out.quarantined;
    auto copy = item;
    copy.id = new_id(where.now);
    copy.place.shelf = fact_shelf::quarantine;
    facts::wait_to_replace(copy, item.id);
    copy.tags = {tag::for_reason(code), std::string{arrived_tag}};
    GITMEM_TRY(const auto waiting, storage::fact_file::read(run_.repo(), copy.place, {}));
    if (!waiting.says_already(copy) && copied_.insert(wording_key(copy.text)).second)
      found_.local_writes.emplace_back(add_fact{std::move(copy)});
    return {};
  }

  versions<storage::file_tree>& trees_;
  storage::blob_store& blobs_;
  storage::sync_state& state_;
  const run& run_;
  file_redactor secrets_;
  std::set<std::string> copied_;
  checked_arrivals found_;
};

}  // namespace

std::string held_entry(const std::string& path, const maybe_file& theirs, const maybe_file& ours) {
  return format("{} {} {}", path, theirs ? theirs->blob : "-", ours ? ours->blob : "-");
}

result<checked_arrivals> check_arrivals(versions<storage::file_tree>& trees,
                                        storage::blob_store& blobs, storage::sync_state& state,
                                        const run& current) {
  GITMEM_TRY(const auto redacted, redact::redactor::of(current.where));
  GITMEM_TRY(auto secrets, file_redactor::create(redacted, {}));
  return arrival_vetter{trees, blobs, state, current, std::move(secrets)}.vet();
}

}  // namespace gitmem::sync
