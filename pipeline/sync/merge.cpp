#include "pipeline/sync/merge.hpp"

#include <algorithm>

#include "config/embedded.hpp"
#include "config/paths.hpp"
#include "pipeline/sync/fact_sheet.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "pipeline/sync/line_merge.hpp"
#include "pipeline/sync/prose_merge.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/codec/notes.hpp"
#include "storage/codec/records.hpp"

namespace gitmem::sync {
namespace {

using storage::file_tree;

bool is_about_facts(const std::string& path) {
  return kind_of(path) == file_kind::facts || kind_of(path) == file_kind::sidecar ||
         path == config::layout::removals || path == config::layout::tombstones;
}

/// A note that both machines imported again is a snapshot, and the later one is right.
const std::string* newer_import(const std::string& path, const versions<std::string>& texts) {
  const auto [base, ours, theirs] = texts.map([&](const std::string& text) {
    return storage::decode_note(text, path).value_or(note{}).updated;
  });
  if (ours == base || theirs == base)
    return nullptr;
  return std::tie(ours, texts.ours) > std::tie(theirs, texts.theirs) ? &texts.ours : &texts.theirs;
}

void count_arrivals(const fact_map& ours, const fact_map& merged, arrivals& arrived) {
  const auto active_in = [](const fact_map& facts, const std::string& id) {
    const auto* item = find_fact(facts, id);
    return item != nullptr && is_active(*item);
  };
  for (const auto& [id, item] : ours)
    arrived.facts_removed += is_active(item) && !active_in(merged, id) ? 1U : 0U;
  for (const auto& [id, item] : merged) {
    if (!is_active(item))
      continue;
    const bool was_active = active_in(ours, id);
    arrived.facts_added += was_active ? 0U : 1U;
    for (const auto& rival : item.conflicts_with)
      if (id < rival && active_in(merged, rival) &&
          !(was_active && contains(ours.at(id).conflicts_with, rival)))
        ++arrived.conflicts;
  }
}

class tree_merger {
 public:
  tree_merger(const versions<file_tree>& trees, storage::blob_store& blobs,
              const merge_options& options)
      : trees_{trees}, blobs_{blobs}, options_{options}, merged_{trees.ours} {}

  result<merged_tree> run() && {
    std::set<std::string> fact_files;
    for (const auto& path : differing_paths(trees_.ours, trees_.theirs)) {
      if (const auto kind = kind_of(path); kind == file_kind::facts || kind == file_kind::sidecar)
        fact_files.insert(kind == file_kind::facts ? path : fact_file_of(path));
      else
        GITMEM_CHECK(merge_file(path, kind));
    }
    // What both sides have removed may be the successor of a fact in another file.
    if (!fact_files.empty())
      for (const auto& path : differing_paths(trees_.base, trees_.ours))
        if (kind_of(path) == file_kind::facts && trees_.base.contains(path))
          fact_files.insert(path);
    GITMEM_CHECK(merge_fact_files(fact_files));
    GITMEM_CHECK(drop_purged_sessions());
    name_files_that_are_folders();
    merged_.arrived.files = differing_paths(trees_.ours, merged_.files).size();
    return std::move(merged_);
  }

 private:
  versions<maybe_file> files_at(const std::string& path) const {
    return trees_.map([&](const file_tree& tree) { return file_at(tree, path); });
  }

  result<versions<std::string>> texts_at(const std::string& path) const {
    versions<std::string> texts;
    GITMEM_TRY(texts.base, content_at(trees_.base, path, blobs_));
    GITMEM_TRY(texts.ours, content_at(trees_.ours, path, blobs_));
    GITMEM_TRY(texts.theirs, content_at(trees_.theirs, path, blobs_));
    return texts;
  }

  result<void> take(const std::string& path, const maybe_file& file) {
    set_file(merged_.files, path, file);
    return {};
  }

  /// An empty text leaves no file.
  result<void> put(const std::string& path, std::string_view text) {
    GITMEM_TRY(const auto file, blobs_.write(text));
    return take(path, text.empty() ? maybe_file{} : file);
  }

  result<void> leave_to_a_person(const std::string& path) {
    if (!options_.prefer)
      merged_.unmerged.push_back(path);
    return take(path,
                file_at(options_.prefer == merge_side::theirs ? trees_.theirs : trees_.ours, path));
  }

  result<void> merge_file(const std::string& path, file_kind kind) {
    using enum file_kind;
    const auto files = files_at(path);
    if (const auto* settled = files.settled())
      return take(path, *settled);
    const bool one_removed = !files.ours || !files.theirs;
    if (one_removed && kind == derived)
      return take(path, std::nullopt);
    if (one_removed && kind == note)
      return keep_edited_note(path, files);
    // One machine has archived the session, and another has gone on with it.
    if (one_removed && kind == session)
      return take(path, files.ours ? files.ours : files.theirs);
    GITMEM_TRY(auto texts, texts_at(path));
    if (kind == derived || kind == schema_version)
      return put(path, std::max(texts.ours, texts.theirs));
    if (kind == session || kind == log || kind == archive_index)
      return put(path, (kind == session ? merge_session
                        : kind == log   ? merge_log
                                        : merge_archive_index)(texts));
    if (kind == archive) {
      const auto united = merge_archive(texts);
      return united ? put(path, *united) : leave_to_a_person(path);
    }
    if (const auto* newer = kind == note ? newer_import(path, texts) : nullptr)
      return put(path, *newer);
    return one_removed ? leave_to_a_person(path) : merge_document(path, std::move(texts));
  }

  /// An edit outlasts a removal. A later import of the same file is no edit, and a purge takes what
  /// came of its session in any case.
  result<void> keep_edited_note(const std::string& path, const versions<maybe_file>& files) {
    GITMEM_TRY(const auto texts, texts_at(path));
    GITMEM_TRY(const auto purged, purged_in(files.ours ? trees_.theirs : trees_.ours, blobs_));
    const auto& text = files.ours ? texts.ours : texts.theirs;
    const auto before = storage::decode_note(texts.base, path).value_or(note{});
    const auto after = storage::decode_note(text, path).value_or(note{});
    const bool is_imported_again = quotes_a_file(after.kind) && after.updated != before.updated;
    const bool is_purged = std::ranges::any_of(
        purged, [&](const std::string& id) { return contains(text, json{id}.dump()); });
    return take(path, is_imported_again || is_purged ? std::nullopt
                      : files.ours                   ? files.ours
                                                     : files.theirs);
  }

  result<void> merge_document(const std::string& path, versions<std::string> texts) {
    // Homes that began apart began with the same two files.
    if (texts.base.empty() && path == config::layout::conventions)
      texts.base = config::embedded("repo/CONVENTIONS.md");
    if (texts.base.empty() && path == ".gitignore")
      texts.base = config::embedded("repo/gitignore");
    if (texts.base.empty() &&
        lines_of(without_bom(texts.ours)) != lines_of(without_bom(texts.theirs)))
      return leave_to_a_person(path);
    const auto text = merge_prose(texts, options_.prefer);
    return text ? put(path, *text) : leave_to_a_person(path);
  }

  struct opened_file {
    std::string path;
    fact_place place;
    versions<fact_file_text> texts;
    versions<fact_sheet> sheets;
  };

  result<opened_file> open_fact_file(const std::string& path, versions<fact_map>& facts) const {
    GITMEM_TRY(auto markdown, texts_at(path));
    GITMEM_TRY(auto sidecar, texts_at(storage::sidecar_path(path)));
    opened_file file{path,
                     storage::place_of(options_.repo, path).value_or(fact_place{}),
                     {{std::move(markdown.base), std::move(sidecar.base)},
                      {std::move(markdown.ours), std::move(sidecar.ours)},
                      {std::move(markdown.theirs), std::move(sidecar.theirs)}}};
    const auto read = [&](const fact_file_text& text, fact_map& side) {
      auto sheet = read_sheet(file.place, text, file.texts.base.markdown, options_.now, side);
      for (const auto& item : sheet.facts)
        side.emplace(item.id, item);
      return sheet;
    };
    file.sheets = {read(file.texts.base, facts.base), read(file.texts.ours, facts.ours),
                   read(file.texts.theirs, facts.theirs)};
    return file;
  }

  /// What one side has and the other lacks is in a file that differs, so the others stay unread.
  result<void> merge_fact_files(const std::set<std::string>& paths) {
    namespace layout = config::layout;
    versions<fact_map> facts;
    std::vector<opened_file> files;
    for (const auto& path : paths) {
      GITMEM_TRY(files.emplace_back(), open_fact_file(path, facts));
    }
    removal_records records;
    GITMEM_TRY(records.ledger_before, content_at(trees_.base, layout::removals, blobs_));
    GITMEM_TRY(records.ledger, content_at(merged_.files, layout::removals, blobs_));
    GITMEM_TRY(records.tombstones, content_at(merged_.files, layout::tombstones, blobs_));
    const bool takes_theirs =
        options_.theirs_is_reviewed &&
        std::ranges::none_of(differing_paths(trees_.base, trees_.ours), is_about_facts);
    const auto merged =
        takes_theirs ? merged_facts{facts.theirs, records.ledger} : merge_facts(facts, records);
    if (merged.ledger != records.ledger)
      GITMEM_CHECK(put(layout::removals, merged.ledger));
    count_arrivals(facts.ours, merged.facts, merged_.arrived);

    std::map<fact_place, std::vector<fact>> by_place;
    for (const auto& [id, item] : merged.facts)
      by_place[item.place].push_back(item);
    for (const auto& file : files)
      GITMEM_CHECK(put_fact_file(file, std::move(by_place[file.place])));
    return {};
  }

  /// `facts` come sorted by id.
  result<void> put_fact_file(const opened_file& file, std::vector<fact> facts) {
    const auto sidecar = storage::sidecar_path(file.path);
    if (const auto* settled = file.texts.settled()) {
      const bool is_ours = settled == &file.texts.ours;
      auto had = (is_ours ? file.sheets.ours : file.sheets.theirs).facts;
      std::ranges::sort(had, {}, &fact::id);
      if (const auto& tree = is_ours ? trees_.ours : trees_.theirs; had == facts)
        return take(file.path, file_at(tree, file.path)).and_then([&] {
          return take(sidecar, file_at(tree, sidecar));
        });
    }
    auto outline = merge_prose(
        file.sheets.map([](const fact_sheet& sheet) { return sheet.outline; }), options_.prefer);
    if (!outline)
      return leave_to_a_person(file.path);
    const auto text = write_sheet(file.place, {std::move(facts), std::move(*outline)},
                                  {file.texts.ours.sidecar, file.texts.theirs.sidecar});
    GITMEM_CHECK(put(file.path, text.markdown));
    return put(sidecar, text.sidecar);
  }

  result<void> drop_purged_sessions() {
    GITMEM_TRY(const auto purged, purged_in(merged_.files, blobs_));
    std::erase_if(merged_.files, [&](const auto& file) {
      return !purged.empty() && file.first.starts_with("sessions/") &&
             purged.contains(fs::path{file.first}.stem());
    });
    return {};
  }

  /// One side has a file where the other has a folder.
  void name_files_that_are_folders() {
    for (const auto& [path, file] : merged_.files)
      if (const auto next = merged_.files.lower_bound(path + '/');
          next != merged_.files.end() && next->first.starts_with(path + '/'))
        merged_.unmerged.push_back(path);
  }

  const versions<file_tree>& trees_;
  storage::blob_store& blobs_;
  const merge_options& options_;
  merged_tree merged_;
};

}  // namespace

result<merged_tree> merge_trees(const versions<file_tree>& trees, storage::blob_store& blobs,
                                const merge_options& options) {
  return tree_merger{trees, blobs, options}.run();
}

maybe_file file_at(const file_tree& tree, std::string_view path) {
  const auto found = tree.find(path);
  return found == tree.end() ? maybe_file{} : found->second;
}

void set_file(file_tree& tree, const std::string& path, const maybe_file& file) {
  if (file)
    tree[path] = *file;
  else
    tree.erase(path);
}

result<std::string> content_at(const file_tree& tree, std::string_view path,
                               const storage::blob_store& blobs) {
  const auto file = file_at(tree, path);
  if (!file)
    return std::string{};
  return blobs.read(file->blob).map_error([&](const error& cause) {
    return error{cause.code, format("{}: {}", path, cause.message)};
  });
}

result<std::set<std::string>> purged_in(const file_tree& tree, const storage::blob_store& blobs) {
  GITMEM_TRY(const auto list, content_at(tree, config::layout::purged_sessions, blobs));
  std::set<std::string> purged;
  for (const auto& record : storage::parse_records(list))
    purged.insert(record["session_id"].text());
  return purged;
}

strings differing_paths(const file_tree& one, const file_tree& other) {
  strings paths;
  for (const auto& [path, file] : one)
    if (file_at(other, path) != file)
      paths.push_back(path);
  for (const auto& [path, file] : other)
    if (!one.contains(path))
      paths.push_back(path);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace gitmem::sync
