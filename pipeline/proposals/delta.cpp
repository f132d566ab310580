#include "pipeline/proposals/delta.hpp"

#include <algorithm>
#include <set>

#include <boost/pfr/core.hpp>

#include "pipeline/facts/links.hpp"
#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/records.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::proposals {
namespace {

namespace layout = config::layout;
using storage::fact_file;

/// A state's fact files, each parsed once.
class shelf {
 public:
  explicit shelf(const snapshot& state) : state_{state} {}

  fact_file& at(const fact_place& place) {
    if (const auto known = files.find(place); known != files.end())
      return known->second;
    const auto path = storage::path_of(place);
    auto file = fact_file::parse(place, state_.read(path), state_.read(storage::sidecar_path(path)),
                                 {}, {});
    return files.emplace(place, std::move(file)).first->second;
  }

  std::map<fact_place, fact_file> files;

 private:
  const snapshot& state_;
};

/// All of a fact file but its facts and its standard heading. Any other file is all prose.
std::string prose_of(repo_kind repo, const std::string& path, const std::string& content) {
  const auto place = storage::place_of(repo, path);
  if (!place)
    return content;
  auto file = fact_file::parse(*place, content, "", {}, {});
  for (const auto& item : file.facts())
    file.erase(item.id);
  return file.is_blank() ? "" : file.render();
}

/// The lines of `text` that `other` lacks.
strings lines_beyond(std::string_view text, std::string_view other) {
  const auto known = lines_of(other);
  const std::set<std::string_view> seen{known.begin(), known.end()};
  strings lines;
  for (const auto line : lines_of(text))
    if (!trim(line).empty() && !seen.contains(line))
      lines.emplace_back(line);
  return lines;
}

/// The last thing that a ledger of removals says of each id.
std::map<std::string, std::string> last_actions(std::string_view ledger) {
  std::map<std::string, std::string> actions;
  auto records = storage::parse_records(ledger);
  std::ranges::stable_sort(records, {}, [](const json& record) { return record["ts"].time(); });
  for (const auto& record : records)
    actions[record["id"].text()] = record["action"].text();
  return actions;
}

using facts_by_id = std::map<std::string, fact>;

void collect(const fact_file& file, facts_by_id& facts) {
  for (auto& item : file.facts()) {
    item.hand_edited = false;
    facts.insert_or_assign(item.id, item);
  }
}

facts::fact_edits compare(const facts_by_id& before, const facts_by_id& after,
                          std::map<std::string, std::string> actions) {
  facts::fact_edits edits;
  for (const auto& [id, item] : after)
    if (const auto old = before.find(id); old != before.end())
      edits.revise(old->second, item);
    else
      take_edit(edits, {.after = item, .restores = actions[id] == "restore"});
  for (const auto& [id, item] : before)
    if (!after.contains(id))
      edits.remove(item, from_name<removal_reason>(actions[id]).value_or(removal_reason::forget));
  return edits;
}

template <std::size_t... Field>
fact with_changes(fact current, const fact& before, const fact& after,
                  std::index_sequence<Field...> /*fields*/) {
  using boost::pfr::get;
  const auto take = [](auto& merged, const auto& was, const auto& is) {
    if (was != is)
      merged = is;
  };
  (take(get<Field>(current), get<Field>(before), get<Field>(after)), ...);
  return current;
}

fact with_changes(const fact& current, const fact& before, fact after) {
  after.revised = before.revised;
  return with_changes(current, before, after,
                      std::make_index_sequence<boost::pfr::tuple_size_v<fact>>{});
}

/// Takes back what the edit says about a fact that will not be there.
void unlink(facts::fact_edit& edit, const std::string& id) {
  if (!edit.after)
    return;
  const auto was = edit.before.value_or(fact{});
  auto& item = *edit.after;
  facts::revert_links_to(id, item, was);
  if (edit.before && with_changes(was, was, item) == was)
    item = was;
}

std::string with_lines(std::string content, const strings& lines) {
  if (!content.empty() && !content.ends_with('\n'))
    content += '\n';
  return content + join(lines, "\n") + '\n';
}

/// The proposal's prose around the facts that the base has.
fact_file with_prose(const fact_place& place, const std::string& prose, const fact_file& base) {
  auto file = fact_file::parse(place, prose, base.render_sidecar(), {}, {});
  for (const auto& item : file.facts())
    if (base.find(item.id) == nullptr)
      file.erase(item.id);
  for (const auto& item : base.facts())
    if (const auto* held = file.find(item.id); held == nullptr || *held != item)
      file.put(item);
  return file;
}

}  // namespace

bool is_governed_path(std::string_view path) {
  static const strings folders{"facts/",    "episodic/", "principles/", "tools/",
                               "machines/", "folders/",  "files/"};
  return contains(folders, path.substr(0, path.find('/') + 1)) || path == layout::tombstones ||
         path == layout::removals || path == "MEMORY.md";
}

bool is_summary_path(std::string_view path) {
  return path == layout::memory_index || path == layout::manifest ||
         path.starts_with("context/layers/");
}

const fact& subject_of(const facts::fact_edit& edit) {
  static const fact none;
  return edit.after ? *edit.after : edit.before ? *edit.before : none;
}

bool brings_text(const facts::fact_edit& edit) {
  return edit.after && is_active(*edit.after) && !edit.restores &&
         (!edit.before || edit.before->text != edit.after->text);
}

bool only_settles(const facts::fact_edit& edit) {
  if (!edit.before || !edit.after || edit.before->hand_edited)
    return false;
  auto settled = *edit.before;
  settled.status = edit.after->status;
  return settled == *edit.after;
}

void take_edit(facts::fact_edits& edits, const facts::fact_edit& edit) {
  if (edit.before && edit.after)
    edits.revise(*edit.before, *edit.after);
  else if (edit.before)
    edits.remove(*edit.before, edit.reason);
  else if (edit.after && edit.restores)
    edits.restore(*edit.after);
  else if (edit.after)
    edits.add(*edit.after);
}

delta difference(const strings& paths, const snapshot& before, const snapshot& after,
                 timestamp now) {
  delta found;
  facts_by_id old_facts;
  facts_by_id new_facts;
  std::map<std::string, std::string> actions;
  shelf old_files{before};
  for (const auto& path : paths) {
    if (is_summary_path(path) || path.ends_with(".umx.json"))
      continue;
    file_edit edit{before.read(path), after.read(path)};
    if (const auto place = storage::place_of(before.repo, path); place && !is_local(*place)) {
      collect(old_files.at(*place), old_facts);
      collect(fact_file::parse(*place, edit.after, after.read(storage::sidecar_path(path)),
                               before.read, now),
              new_facts);
    }
    if (path == layout::removals)
      actions = last_actions(join(lines_beyond(edit.after, edit.before), "\n"));
    else if (path == layout::tombstones && lines_beyond(edit.before, edit.after).empty())
      found.tombstones = lines_beyond(edit.after, edit.before);
    else if (prose_of(before.repo, path, edit.before) != prose_of(before.repo, path, edit.after))
      found.files.emplace(path, std::move(edit));
  }
  found.facts = compare(old_facts, new_facts, std::move(actions));
  return found;
}

void fold(delta& earlier, const delta& later) {
  for (auto edit : later.facts.all()) {
    const auto* held = earlier.facts.find(subject_of(edit).id);
    if (held != nullptr && held->after && edit.before && edit.after)
      edit.after = with_changes(*held->after, *edit.before, *edit.after);
    take_edit(earlier.facts, edit);
  }
  for (const auto& line : later.tombstones)
    add_once(earlier.tombstones, line);
  for (const auto& [path, edit] : later.files)
    earlier.files.try_emplace(path, edit).first->second.after = edit.after;
}

delta without(const delta& whole, const strings& ids) {
  delta rest{.files = whole.files};
  for (auto& edit : whole.facts.all()) {
    if (contains(ids, subject_of(edit).id))
      continue;
    for (const auto& id : ids)
      unlink(edit, id);
    take_edit(rest.facts, edit);
  }
  for (const auto& line : whole.tombstones)
    if (!contains(ids, json::parse_or_null(line)["fact_id"].text()))
      rest.tombstones.push_back(line);
  return rest;
}

strings taught_by(const strings& sessions, const delta& changes) {
  strings ids;
  for (const auto& edit : changes.facts.all())
    if (edit.after && contains(sessions, edit.after->from.session))
      ids.push_back(edit.after->id);
  return ids;
}

delta rebased(const delta& changes, const snapshot& base) {
  shelf files{base};
  auto removed = last_actions(base.read(layout::removals));
  const auto tombstones = base.read(layout::tombstones);
  delta left{.tombstones = lines_beyond(join(changes.tombstones, "\n"), tombstones)};
  strings redundant;
  std::set<std::pair<fact_place, std::string>> wordings;
  for (auto& edit : changes.facts.all()) {
    const auto id = subject_of(edit).id;
    const auto* current =
        files.at(edit.before ? edit.before->place : subject_of(edit).place).find(id);
    if (current != nullptr) {
      if (edit.before && edit.after)
        left.facts.revise(*current, with_changes(*current, *edit.before, *edit.after));
      else if (edit.before)
        left.facts.remove(*current, edit.reason);
      continue;
    }
    // What is revised here and unknown there has not been pushed yet, and so is new to the base.
    if (!edit.after || (edit.before && base.knows(id)))
      continue;
    const auto& item = *edit.after;
    const auto removal = from_name<removal_reason>(removed[id]);
    const bool is_buried = removal && removal != removal_reason::retract && !edit.restores;
    const bool is_repeat = is_active(item) && changes.facts.find(item.supersedes) == nullptr &&
                           (files.at(item.place).says_already(item) ||
                            !wordings.emplace(item.place, wording_key(item.text)).second);
    if (is_buried || is_repeat)
      redundant.push_back(id);
    else
      take_edit(left.facts, {.after = item,
                             .restores = edit.restores && (removal || contains(tombstones, id))});
  }
  for (const auto& [path, edit] : changes.files)
    if (prose_of(base.repo, path, base.read(path)) != prose_of(base.repo, path, edit.after))
      left.files.emplace(path, edit);
  return without(left, redundant);
}

result<std::map<std::string, std::string>> lay_out(const delta& changes, const snapshot& base,
                                                   const revision& stamp) {
  std::map<std::string, std::string> laid;
  shelf files{base};
  for (const auto& [path, edit] : changes.files) {
    if (path != layout::lint_report &&
        prose_of(base.repo, path, base.read(path)) != prose_of(base.repo, path, edit.before))
      return fail(errc::refused, "main has changed {} in another way; merge that by hand", path);
    if (const auto place = storage::place_of(base.repo, path))
      files.at(*place) = with_prose(*place, edit.after, files.at(*place));
    else
      laid[path] = edit.after;
  }
  strings records;
  for (auto& [before, after, reason, restores] : changes.facts.all()) {
    if (before && (!after || after->place != before->place))
      files.at(before->place).erase(before->id);
    if (before && !after)
      records.push_back(storage::encode_removal(before->id, reason, stamp));
    if (!after)
      continue;
    if (restores)
      records.push_back(storage::encode_removal(after->id, std::nullopt, stamp));
    after->revised = stamp;
    files.at(after->place).put(*after);
  }
  for (const auto& [place, file] : files.files) {
    const auto path = storage::path_of(place);
    laid[path] = file.is_blank() ? "" : file.render();
    laid[storage::sidecar_path(path)] = file.is_blank() ? "" : file.render_sidecar();
  }
  if (!records.empty())
    laid[layout::removals] = with_lines(base.read(layout::removals), records);
  if (!changes.tombstones.empty())
    laid[layout::tombstones] = with_lines(base.read(layout::tombstones), changes.tombstones);
  return laid;
}

}  // namespace gitmem::proposals
