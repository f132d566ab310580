// The input is a file's path, its base, our version and theirs, and then our ledger of removals and
// their tombstones.

#include <algorithm>
#include <set>

#include "pipeline/sync/fact_sheet.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "pipeline/sync/merge.hpp"
#include "tests/fuzz/targets.hpp"

namespace gitmem::fuzz {
namespace {

using storage::file_tree;
using namespace sync;

/// A content is its own hash.
struct contents_as_blobs : storage::blob_store {
  result<std::string> read(const std::string& blob) const override { return blob; }
  result<storage::stored_file> write(std::string_view content) override {
    return storage::stored_file{std::string{content}};
  }
};

merged_tree merged(const file_tree& base, const file_tree& ours, const file_tree& theirs) {
  contents_as_blobs blobs;
  auto outcome = merge_trees({base, ours, theirs}, blobs, {});
  require(outcome.has_value(), "any files can be merged");
  return std::move(*outcome);
}

/// What a merge may not lose: of a fact file the ids, and of any other the lines.
std::set<std::string> items_of(const std::string& path, const std::string& text,
                               const std::string& base) {
  std::set<std::string> items;
  if (kind_of(path) == file_kind::facts)
    for (const auto& item : read_sheet({}, {text}, base, {}).facts)
      items.insert(item.id);
  else
    for (const auto line : lines_of(without_bom(text)))
      items.emplace(trim(line));
  items.erase("");
  return items;
}

void check_nothing_lost(const std::string& path, const versions<std::string>& texts,
                        const std::string& outcome) {
  const auto items =
      texts.map([&](const std::string& text) { return items_of(path, text, texts.base); });
  const auto kept = items_of(path, outcome, texts.base);
  for (const auto* side : {&items.ours, &items.theirs})
    for (const auto& item : *side)
      require(kept.contains(item) || items.base.contains(item) || contains(item, "_meta"),
              "what one side has added is kept");
}

}  // namespace

void check_merges(std::string_view input) {
  const auto [path, base, ours, theirs, ledger, tombstones] = parts_of<6>(input);
  const strings keeping_all{"facts/topics/general.md", "sessions/2026/01/s.jsonl",
                            "meta/processing.jsonl", "CONVENTIONS.md"};
  const strings choosing{"notes/memo/n.md", "sessions/2026/01/2026-01-index.json"};
  if (!contains(keeping_all, path) && !contains(choosing, path))
    return;
  versions<file_tree> trees{{{path, {base}}}, {{path, {ours}}}, {{path, {theirs}}}};
  if (!ledger.empty())
    trees.ours[std::string{config::layout::removals}] = {ledger};
  if (!tombstones.empty())
    trees.theirs[std::string{config::layout::tombstones}] = {tombstones};

  const auto here = merged(trees.base, trees.ours, trees.theirs);
  const auto there = merged(trees.base, trees.theirs, trees.ours);
  require(here.unmerged == there.unmerged, "both sides see the same conflicts");
  if (!here.unmerged.empty())
    return require(here.files.at(path).blob == ours, "a conflict leaves our file alone");
  require(here.files == there.files, "it does not matter which side is ours");
  require(merged(trees.base, here.files, here.files).files == here.files,
          "merging what is merged changes nothing");
  if (contains(keeping_all, path) && ledger.empty() && tombstones.empty())
    check_nothing_lost(path, {base, ours, theirs},
                       file_at(here.files, path).value_or(storage::stored_file{}).blob);
}

}  // namespace gitmem::fuzz
