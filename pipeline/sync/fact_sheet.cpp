#include "pipeline/sync/fact_sheet.hpp"

#include <algorithm>

#include "messages/base/id.hpp"
#include "pipeline/sync/prose_merge.hpp"
#include "storage/codec/fact_file.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"

namespace gitmem::sync {
namespace {

std::string placeholder_for(const fact& item) {
  return placeholder_mark + json{item.id}.dump();
}

/// Facts that stand together, each with the indented lines that continue it.
class fact_run {
 public:
  void add(const fact& item) {
    last_ = &lines_[{item.created, item.id}];
    *last_ = storage::encode_fact(item) + '\n';
  }

  void add_prose(std::string_view line, std::string& text) {
    if (last_ == nullptr || !line.starts_with("  "))
      flush(text);
    (last_ != nullptr ? *last_ : text).append(line).push_back('\n');
  }

  void flush(std::string& text) {
    for (const auto& [age, lines] : lines_)
      text += lines;
    lines_.clear();
    last_ = nullptr;
  }

 private:
  std::map<std::pair<timestamp, std::string>, std::string> lines_;
  std::string* last_ = nullptr;
};

/// Without their texts, which would make a merged fact look edited.
std::string foreign_sidecar_keys(const strings& sidecars) {
  std::map<std::string, std::map<std::string, json>> by_id;
  for (const auto& sidecar : sidecars)
    for (const auto& [id, entry] : json::parse_or_null(sidecar)["facts"].entries())
      for (const auto& [key, value] : entry.entries())
        if (key != "text" && key != "rev" && key != "created")
          if (auto& kept = by_id[id][key]; kept.is_null() || kept.dump() < value.dump())
            kept = value;
  json::members entries;
  for (const auto& [id, keys] : by_id)
    entries.emplace_back(id, json::object({keys.begin(), keys.end()}));
  return json::object({{"facts", json::object(entries)}}).dump();
}

}  // namespace

fact_sheet read_sheet(const fact_place& place, const fact_file_text& text,
                      const std::string& before, timestamp undated, const fact_map& taken) {
  auto file = storage::fact_file::parse(
      place, text.markdown.empty() ? storage::heading_of(place) : text.markdown, text.sidecar,
      [&](const std::string& /*path*/) { return before; }, undated);
  fact_sheet sheet{file.facts()};
  std::map<std::string, std::string> placeholders;
  for (auto& item : sheet.facts) {
    const auto id = item.id;
    // A line that was copied to a second file is a fact of its own there.
    if (taken.contains(id))
      item.id = derived_id(item.created, id + storage::path_of(place));
    item.hand_edited = false;
    placeholders[id] = placeholder_for(item);
  }
  sheet.outline = file.render([&](const fact& item) { return placeholders.at(item.id); });
  return sheet;
}

fact_file_text write_sheet(const fact_place& place, const fact_sheet& sheet,
                           const strings& sidecars) {
  std::map<std::string, const fact*, std::less<>> unplaced;
  for (const auto& item : sheet.facts)
    unplaced.emplace(placeholder_for(item), &item);
  std::string markdown;
  fact_run run;
  for (const auto line : lines_of(sheet.outline)) {
    if (!line.starts_with(placeholder_mark)) {
      run.add_prose(line, markdown);
    } else if (const auto held = unplaced.find(line); held != unplaced.end()) {
      run.add(*held->second);
      unplaced.erase(held);
    }
  }
  for (const auto& [placeholder, item] : unplaced)
    run.add(*item);
  run.flush(markdown);

  const auto file =
      storage::fact_file::parse(place, markdown, foreign_sidecar_keys(sidecars), {}, {});
  return file.is_blank() ? fact_file_text{} : fact_file_text{markdown, file.render_sidecar()};
}

}  // namespace gitmem::sync
