#include "storage/codec/fact_file.hpp"

#include <algorithm>

#include "config/limits.hpp"
#include "messages/base/id.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_passages.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::storage::inline codec {
namespace {

constexpr std::string_view schema_line = "schema_version: 1";
constexpr std::string_view facts_heading = "## Facts";

std::string revision_stamp(const fact& item) {
  return item.revised ? iso_time(item.revised->time) : "";
}

/// Equal for facts of which a file needs only one. Nothing for one that was replaced, and for work
/// that has ended, since either may come back.
std::optional<std::string> repeat_key(const fact& item) {
  if (!item.superseded_by.empty() || (item.task && !is_open_task(item)))
    return std::nullopt;
  const auto& [env, os, machine, branch] = item.applies_to;
  return join({wording_key(item.text), env, os, machine, branch}, "\n");
}

/// Knows the text that a program last wrote for an id, against which a person's edit shows.
class written_texts {
 public:
  written_texts(const fact_place& place, std::string_view content,
                const std::map<std::string, json>& sidecar, const committed_content& committed)
      : place_{place}, content_{content}, sidecar_{sidecar}, committed_{committed} {}

  std::string text_of(const fact& item) {
    // An entry of another revision is stale, as after a merge.
    if (const auto entry = sidecar_.find(item.id);
        entry != sidecar_.end() && !one_line(entry->second["text"].text()).empty() &&
        (!item.revised || entry->second["rev"].text() == revision_stamp(item)))
      return entry->second["text"].text();
    const auto& facts = last_commit();
    const auto old = facts.find(item.id);
    return old != facts.end() && old->second.revised == item.revised ? old->second.text : item.text;
  }

 private:
  const std::map<std::string, fact>& last_commit() {
    if (last_commit_)
      return *last_commit_;
    auto& facts = last_commit_.emplace();
    const auto old = committed_ ? committed_(path_of(place_)) : "";
    if (old != content_)
      for (const auto& each : passages_of(old))
        if (auto item = decode_fact(each.fact_line, place_))
          facts.emplace(item->id, *item);
    return facts;
  }

  const fact_place& place_;
  std::string_view content_;
  const std::map<std::string, json>& sidecar_;
  const committed_content& committed_;
  std::optional<std::map<std::string, fact>> last_commit_;
};

/// The person's wording as a fact of its own. What was derived from the old words does not carry.
fact rewording_of(const fact& edited) {
  fact reworded{.id = derived_id(edited.created, edited.id + edited.text),
                .text = edited.text,
                .place = edited.place,
                .kind = edited.kind,
                .confidence = edited.confidence,
                .task = edited.task,
                .applies_to = edited.applies_to,
                .guard = edited.guard,
                .tags = edited.tags,
                .created = edited.created,
                .foreign = edited.foreign};
  mark_as_written_by_hand(reworded);
  return reworded;
}

}  // namespace

std::string heading_of(const fact_place& place) {
  return format("# {}\n{}\n\n{}\n", place.topic, schema_line, facts_heading);
}

fact_file fact_file::parse(const fact_place& place, std::string_view content,
                           std::string_view sidecar, const committed_content& committed,
                           timestamp modified) {
  fact_file file{place};
  for (auto& entry : json::parse_or_null(sidecar)["facts"].entries())
    file.sidecar_.insert(std::move(entry));
  written_texts written{place, content, file.sidecar_, committed};
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF"))
    file.problems_.push_back({path_of(place), 0, "the file is UTF-16; save it as UTF-8"});

  const auto passages = passages_of(content);
  std::vector<result<fact>> read;
  std::unordered_set<std::string> unedited;
  for (const auto& each : passages)
    if (const auto& item = read.emplace_back(decode_fact(each.fact_line, place, modified));
        item && one_line(written.text_of(*item)) == one_line(item->text))
      unedited.insert(item->id);

  for (std::size_t n = 0; n < passages.size(); ++n) {
    const auto& [text, line_number, fact_line, problem, indent] = passages[n];
    if (!read[n]) {
      file.lines_.push_back({text, std::nullopt});
      if (!fact_line.empty() || !problem.empty())
        file.problems_.push_back(
            {path_of(place), line_number, fact_line.empty() ? problem : read[n].error().message});
      continue;
    }
    auto& item = *read[n];
    auto old_text = written.text_of(item);
    if (one_line(old_text) == one_line(item.text)) {
      file.append_read(std::move(item), text, indent);
      continue;
    }
    // A line that was copied and then changed is a new fact, and its model stays.
    auto reworded = rewording_of(item);
    if (unedited.insert(item.id).second) {
      reworded.supersedes = item.id;
      item.text = std::move(old_text);
      item.superseded_by = reworded.id;
      item.hand_edited = true;
      file.append_read(std::move(item), "", indent);
    }
    file.append_read(std::move(reworded), "", indent);
  }
  return file;
}

result<fact_file> fact_file::read(const repo_ref& repo, const fact_place& place,
                                  const committed_content& committed) {
  const auto path = path_of(place);
  const auto file = repo.root / as_saved(repo.root, path);
  const std::chrono::nanoseconds modified{stamp_of(file).value_or(file_stamp{}).modified_ns};
  GITMEM_TRY(const auto content, read_file_or_empty(file));
  GITMEM_TRY(const auto sidecar, read_file_or_empty(repo.root / sidecar_path(path)));
  if (std::cmp_greater(std::ranges::count(content, '\n'), limits::fact_file_lines))
    return fail(errc::invalid, "{} has more than {} lines; split it", path,
                limits::fact_file_lines);
  return parse(place, content, sidecar, committed,
               timestamp{std::chrono::floor<std::chrono::seconds>(modified)});
}

/// Of two lines with one id and one wording the later revision counts; another wording is a copy
/// that a person changed.
void fact_file::append_read(fact item, std::string_view text, const std::string& indent) {
  const auto* twin = find(item.id);
  if (twin == nullptr) {
    insert(lines_.end(), {std::string{text}, std::move(item), indent});
  } else if (twin->revised == item.revised && twin->text != item.text) {
    if (auto copy = rewording_of(item); find(copy.id) == nullptr)
      insert(lines_.end(), {"", std::move(copy), indent});
  } else if (twin->revised < item.revised) {
    put(std::move(item));
  }
}

void fact_file::insert(position before, line added) {
  const auto at = lines_.insert(before, std::move(added));
  if (const auto& item = at->item) {
    by_id_[item->id] = at;
    if (auto key = repeat_key(*item))
      repeat_keys_.insert(std::move(*key));
  }
}

std::vector<fact> fact_file::facts() const {
  std::vector<fact> items;
  for (const auto& each : lines_)
    if (each.item)
      items.push_back(*each.item);
  return items;
}

const fact* fact_file::find(const std::string& id) const {
  const auto at = by_id_.find(id);
  if (at == by_id_.end())
    return nullptr;
  const auto& item = at->second->item;
  return item ? &*item : nullptr;
}

bool fact_file::says_already(const fact& item) const {
  const auto key = repeat_key(item);
  return key && repeat_keys_.contains(*key);
}

void fact_file::put(fact item) {
  item.hand_edited = false;
  if (const auto heading = lines_.empty() ? heading_of(place_) : ""; !heading.empty())
    for (const auto text : lines_of(heading))
      lines_.push_back({std::string{text}});
  auto before = lines_.end();
  std::string indent;
  if (const auto known = by_id_.find(item.id); known != by_id_.end()) {
    before = std::next(known->second);
    indent = known->second->indent;
    erase(item.id);
  } else if (!by_id_.empty()) {
    while (!std::prev(before)->item)
      --before;
    indent = std::prev(before)->indent;
    // Lines that are indented further belong to the fact above them.
    const auto is_inside = [&](const line& each) {
      return each.text.starts_with(indent + "  ") || each.text.starts_with('\t');
    };
    for (auto next = before;
         next != lines_.end() && (is_inside(*next) || trim(next->text).empty());)
      if (!trim((next++)->text).empty())
        before = next;
  }
  insert(before, {"", std::move(item), std::move(indent)});
}

void fact_file::erase(const std::string& id) {
  const auto* item = find(id);
  if (item == nullptr)
    return;
  if (const auto key = repeat_key(*item))
    repeat_keys_.erase(repeat_keys_.find(*key));
  lines_.erase(by_id_.extract(id).mapped());
}

bool fact_file::is_blank() const {
  return std::ranges::all_of(lines_, [&](const line& each) {
    const auto text = trim(each.text);
    return !each.item && (text.empty() || text == schema_line || text == facts_heading ||
                          text == "# " + place_.topic);
  });
}

std::string fact_file::render() const {
  std::string content;
  for (const auto& [text, item, indent] : lines_)
    content.append(item && text.empty() ? indent + encode_fact(*item) : text).push_back('\n');
  return content;
}

std::string fact_file::render(const std::function<std::string(const fact&)>& stand_in) const {
  std::string content;
  for (const auto& [text, item, indent] : lines_)
    content.append(item ? stand_in(*item) : text).push_back('\n');
  return content;
}

std::string fact_file::render_sidecar() const {
  std::map<std::string, json> entries;
  for (const auto& [text, item, indent] : lines_) {
    if (!item || (item->hand_edited && !text.empty()))
      continue;  // Its line carries no id yet.
    std::map<std::string, json> entry;
    if (const auto old = sidecar_.find(item->id); old != sidecar_.end())
      for (auto& member : old->second.entries())
        entry.insert(std::move(member));
    entry["created"] = iso_time(item->created);
    entry["text"] = text.empty() ? fact_text(item->text) : item->text;
    if (item->revised)
      entry["rev"] = revision_stamp(*item);
    entries[item->id] = json::object({entry.begin(), entry.end()});
  }
  return json::object({{"facts", json::object({entries.begin(), entries.end()})}}).pretty();
}

}  // namespace gitmem::storage::inline codec
