#include "pipeline/notes/tracked.hpp"

#include <span>

#include "messages/base/id.hpp"
#include "pipeline/notes/doubles.hpp"
#include "storage/codec/notes.hpp"

namespace gitmem::notes {
namespace {

struct divided_body {
  std::string own;
  std::string others;  ///< Sections that a person added, or that a double brought.
  std::string history;
};

divided_body divide(std::string_view body, const strings& own_headings) {
  divided_body parts;
  auto* part = &parts.own;
  for (const auto line : lines_of(body)) {
    if (line == "## History") {
      part = &parts.history;
      continue;
    }
    if (line.starts_with("## "))
      part = contains(own_headings, trim(line, "# ")) ? &parts.own : &parts.others;
    part->append(line).push_back('\n');
  }
  return parts;
}

void inherit(note& fresh, const note& earlier) {
  fresh.id = earlier.id;
  fresh.shelf = earlier.shelf;
  fresh.created = earlier.created;
  for (const auto names : {&note::tags, &note::aliases, &note::links})
    for (const auto& word : earlier.*names)
      add_once(fresh.*names, word);
  for (const auto& field : earlier.foreign)
    if (!contains(fresh.foreign, field.first, &foreign_keys::value_type::first))
      fresh.foreign.push_back(field);
}

}  // namespace

tracked_note::tracked_note(const std::string& identity, const workspace& where) : where_{where} {
  if (where.has_project())
    stored_ = notes_with_identity(identity, where.repo());
  if (!stored_.empty())
    earlier_ = merged(stored_);
}

decision<note_report> tracked_note::replace_with(note fresh, const strings& own_headings,
                                                 const std::string& history_line) const {
  const auto before = divide(earlier_ ? earlier_->body : "", own_headings);
  const bool is_same =
      earlier_ && trim(before.own) == trim(fresh.body) && earlier_->title == fresh.title;
  if (is_same && stored_.size() == 1)
    return {{},
            {note_verdict::skipped, note_reason::unchanged, "nothing has changed", {}, *earlier_}};

  // Every machine gives it one id and one file.
  fresh.id = derived_id({}, where_.project.slug + fresh.key);
  fresh.created = fresh.updated = where_.now;
  const bool is_unsafe = hold_if_unsafe(fresh);
  strings parts{std::string{trim(fresh.body)}};
  add_once(parts, trim(before.others));
  parts.push_back(format("## History\n\n{}", trim(format("{}\n- {}: {}", trim(before.history),
                                                         iso_date(where_.now), history_line))));
  fresh.body = join(parts, "\n\n");

  changeset changes{where_.repo()};
  note_report report{earlier_ ? note_verdict::updated : note_verdict::kept, note_reason::substance,
                     history_line};
  if (is_unsafe) {
    // The earlier note stays as it is, and the two are merged if this one is released.
    fresh.id = derived_id({}, "held " + fresh.id);
    changes.operations.emplace_back(put_note{fresh});
    report = {note_verdict::quarantined, note_reason::unsafe, why_held(fresh)};
  } else if (earlier_) {
    inherit(fresh, *earlier_);
    for (const auto& older : std::span{stored_}.subspan(1))
      changes.operations.push_back(discard(older));
    rewrite(stored_.front(), fresh, changes.operations);
  } else {
    changes.operations.emplace_back(put_note{fresh});
  }
  const bool stays = !is_unsafe && earlier_ && fresh.shelf == stored_.front().item.shelf;
  report.file = where_.repo().root / (stays ? stored_.front().path : storage::path_of(fresh));
  changes.message = commit_message("note", fresh);
  report.item = std::move(fresh);
  return {{std::move(changes)}, std::move(report)};
}

}  // namespace gitmem::notes
