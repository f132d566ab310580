#include "pipeline/dream/finish/summaries.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "pipeline/dream/finish/layers.hpp"
#include "pipeline/dream/finish/manifest.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/index/schema.hpp"
#include "storage/os/files.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::dream::finish {
namespace {

using storage::file_totals;

constexpr std::size_t most_leading_facts = 400;
constexpr std::size_t most_anchors_listed = 200;
constexpr double nearly_full = 0.9;

bool is_current(const fact& item, timestamp now) {
  return is_active(item) && !is_local(item.place) && (!item.task || is_open_task(item)) &&
         !(item.expires && *item.expires <= now);
}

/// Summaries are committed, and a line that a person typed has not been redacted yet.
result<void> redact_typed_lines(std::vector<fact>& facts, const workspace& where) {
  if (std::ranges::none_of(facts, &fact::hand_edited))
    return {};
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  for (auto& item : facts)
    if (item.hand_edited)
      item.text = redacted(item.text);
  return {};
}

/// Adds a fact to its file's sums, or with `sign` -1 takes it out.
void count_in(file_totals& totals, const fact& item, int sign) {
  const auto add = [&](std::size_t& sum, int amount) {
    sum = static_cast<std::size_t>(std::max(0L, static_cast<long>(sum) + (long{sign} * amount)));
  };
  totals.place = item.place;
  totals.newest = std::max(totals.newest, item.created);
  add(totals.facts, 1);
  if (!is_active(item))
    return;
  add(totals.active, 1);
  add(totals.fragile, item.status == consolidation::fragile ? 1 : 0);
  add(totals.strength_sum, item.strength);
}

result<std::vector<file_totals>> totals_after(const storage::memory& memory,
                                              const facts::fact_edits& edits, repo_kind repo) {
  GITMEM_TRY(auto files, memory.totals(repo));
  std::map<fact_place, file_totals> by_place;
  for (auto& file : files)
    by_place.emplace(file.place, file);
  std::set<fact_place> shrunk;
  for (const auto& [before, after, reason, restores] : edits.all()) {
    if (before)
      count_in(by_place[before->place], *before, -1);
    if (after)
      count_in(by_place[after->place], *after, 1);
    if (before && (!after || after->place != before->place))
      shrunk.insert(before->place);
  }
  // The newest time is the one sum that a removal cannot be taken out of.
  for (const auto& place : shrunk) {
    GITMEM_TRY(auto stored,
               memory.facts({.state = storage::standing::any, .topic = place.topic}, place.repo));
    auto& newest = by_place[place].newest = {};
    for (const auto& item : edits.applied_to(std::move(stored)))
      if (item.place == place)
        newest = std::max(newest, item.created);
  }
  files.clear();
  for (auto& [place, file] : by_place)
    if (place.repo == repo)
      files.push_back(std::move(file));
  return files;
}

/// Past the cap, the fullest files keep their rows.
std::string render_index(std::vector<file_totals> files, std::size_t most_rows) {
  std::erase_if(files, [](const auto& file) { return file.active == 0 || is_local(file.place); });
  const auto left_out = files.size() - std::min(files.size(), most_rows);
  std::ranges::stable_sort(files, std::greater{}, &file_totals::strength_sum);
  files.resize(files.size() - left_out);
  std::ranges::stable_sort(files, {}, [](const auto& file) -> auto& { return file.place.topic; });

  const auto cell = [](std::string_view text) { return replace_all(one_line(text), "|", "\\|"); };
  std::string table =
      "| Topic | File | Updated | Avg strength | Facts |\n|---|---|---|---:|---:|\n";
  for (const auto& file : files)
    table += format("| {} | {} | {} | {:.1f} | {} |\n", cell(file.place.topic),
                    cell(storage::path_of(file.place)), iso_date(file.newest),
                    static_cast<double>(file.strength_sum) / static_cast<double>(file.active),
                    file.active);
  if (left_out > 0)
    table += format("<!-- umx: index truncated, {} left out -->\n", counted(left_out, "file"));
  return table;
}

std::string render_hot_tier(const hot_tier& hot, int cap) {
  std::map<std::string, std::string> by_topic;
  for (const auto& item : hot.facts)
    by_topic[one_line(item.place.topic)] += format("- {}\n", fact_text(item.text));
  std::string text;
  for (const auto& [topic, bullets] : by_topic)
    text += format("### {}\n{}", topic, bullets);
  if (static_cast<double>(hot.tokens) > nearly_full * cap)
    text += format("<!-- umx: hot tier at {} of {} tokens -->\n", hot.tokens, cap);
  return text;
}

std::string render_memory_index(const std::vector<file_totals>& files,
                                const std::vector<fact>& leading, repo_kind repo,
                                const workspace& where) {
  const auto& settings = where.settings;
  return format(
      "# umx memory index\nscope: {}\nschema_version: 2\nlast_dream: {}\nsession_count: {}\n\n"
      "## Index\n{}\n## Hot Facts\n{}",
      name(repo), iso_time(where.now), storage::list_sessions(where.repo(repo)).size(),
      render_index(files, static_cast<std::size_t>(std::max(0, settings.index_max_lines))),
      render_hot_tier(choose_hot_tier(leading, settings), settings.hot_tier_max_tokens));
}

}  // namespace

result<std::vector<fact>> leading_facts(const storage::memory& memory,
                                        const facts::fact_edits& edits, repo_kind repo,
                                        const workspace& where) {
  auto edited = edits.all();
  GITMEM_TRY(auto stored, memory.facts({.shared_only = true,
                                        .order = storage::fact_order::most_trusted_first,
                                        .limit = most_leading_facts + edited.size()},
                                       repo));
  std::vector<fact> leading;
  for (auto& edit : edited | std::views::reverse)
    if (edit.after && edit.after->place.repo == repo && is_active(*edit.after) &&
        !is_local(edit.after->place))
      leading.push_back(std::move(*edit.after));
  for (auto& item : stored)
    if (const auto* edit = edits.find(item.id);
        edit == nullptr || (edit->before == edit->after && !item.hand_edited))
      leading.push_back(std::move(item));
  // Cut as the index will order them, so that the next dream finds the same ones.
  std::ranges::stable_sort(leading, std::greater{}, storage::schema::rank_of);
  keep_first(leading, most_leading_facts);
  std::erase_if(leading, [&](const fact& item) { return !is_current(item, where.now); });
  GITMEM_CHECK(redact_typed_lines(leading, where));
  std::ranges::sort(leading, std::greater{}, [&](const fact& item) {
    return std::tuple{facts::trust(item, where.settings), last_supported(item),
                      std::string_view{item.id}};
  });
  return leading;
}

hot_tier choose_hot_tier(const std::vector<fact>& leading, const config::settings& settings) {
  hot_tier hot;
  std::set<std::string_view> topics;
  for (const auto& item : leading) {
    const auto& topic = item.place.topic;
    const auto heading = topics.contains(topic) ? "" : format("### {}\n", topic);
    const auto tokens = hot.tokens + estimate_tokens(format("{}- {}\n", heading, item.text));
    if (std::cmp_greater(tokens, settings.hot_tier_max_tokens))
      continue;
    topics.insert(topic);
    hot.facts.push_back(item);
    hot.tokens = tokens;
  }
  return hot;
}

bool says_the_same(std::string_view left, std::string_view right) {
  const auto lasting_lines = [](std::string_view text) {
    auto lines = lines_of(text);
    std::erase_if(lines, [](std::string_view line) {
      return std::ranges::any_of(
          names("last_dream:", "session_count:", "generated_at:", "  \"last_rebuilt\":"),
          [&](std::string_view stamp) { return line.starts_with(stamp); });
    });
    return lines;
  };
  return lasting_lines(left) == lasting_lines(right);
}

void put_if_changed(const repo_ref& repo, const std::string& path, std::string content,
                    std::vector<operation>& writes) {
  if (!says_the_same(storage::read_file(repo.root / path).value_or(""), content))
    writes.emplace_back(put_file{path, std::move(content)});
}

result<std::vector<operation>> edits_with_summaries(const facts::fact_edits& edits, repo_kind repo,
                                                    const storage::memory& memory,
                                                    const workspace& where) {
  const auto root = where.repo(repo);
  GITMEM_TRY(const auto files, totals_after(memory, edits, repo));
  GITMEM_TRY(const auto leading, leading_facts(memory, edits, repo, where));
  GITMEM_TRY(const auto topics, summarise_topics(files, root));
  GITMEM_TRY(auto anchored, memory.facts({.anchored = true,
                                          .order = storage::fact_order::newest_first,
                                          .limit = most_anchors_listed},
                                         repo));
  anchored = edits.applied_to(std::move(anchored));
  std::erase_if(anchored,
                [&](const fact& item) { return !is_active(item) || item.place.repo != repo; });

  auto writes = edits.operations(repo);
  if (repo == repo_kind::user && files.empty())
    return writes;
  put_if_changed(root, config::layout::memory_index,
                 render_memory_index(files, leading, repo, where), writes);
  put_if_changed(root, config::layout::manifest, render_manifest(topics, anchored, where.now),
                 writes);
  if (repo == repo_kind::project)
    refresh_layers(leading, where, writes);
  return writes;
}

}  // namespace gitmem::dream::finish
