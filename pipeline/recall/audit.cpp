#include "pipeline/recall/audit.hpp"

#include <map>

#include "config/json.hpp"
#include "storage/os/files.hpp"
#include "storage/state/stats_log.hpp"

namespace gitmem::recall {
namespace {

constexpr std::uint64_t largest_audit = 8 << 20;

/// A session's start writes dozens of records, and most of their strings need no escaping.
std::string json_string(std::string_view text) {
  const bool is_plain_ascii = std::ranges::all_of(
      text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
  return is_plain_ascii ? format("\"{}\"", text) : json{text}.dump();
}

std::string_view kind_of(const remark& said) {
  if (said.item)
    return "fact";
  return said.index != nullptr ? "note" : name(said.why);
}

void count_lookup(std::span<const remark> said, const cue& asked, const workspace& where) {
  using storage::counter;
  std::map<std::string_view, std::size_t> by_sort;
  std::size_t tokens = 0;
  for (const auto& each : said) {
    ++by_sort[each.project.empty() ? kind_of(each) : "other-project"];
    tokens += estimate_tokens(each.text);
  }
  std::vector<storage::count> counts{{counter::lookup, name(asked.when)},
                                     {counter::answered, name(asked.when), said.empty() ? 0U : 1U},
                                     {counter::tokens, {}, tokens}};
  for (const auto& [sort, lines] : by_sort)
    counts.push_back({counter::said, sort, lines});
  storage::add_counts(counts, where);
}

}  // namespace

void audit(std::span<const remark> said, const cue& asked, const workspace& where) {
  count_lookup(said, asked, where);
  if (said.empty())
    return;
  const auto occasion =
      format(R"("injection_point":"{}","session_id":{},"tool":{},"ts":"{}")", name(asked.when),
             json_string(asked.session), json_string(asked.client), iso_time(where.now));
  std::map<repo_kind, std::string> lines;
  for (const auto& each : said)
    lines[each.repo] += format(
        R"({{"fact_id":{},"item_kind":"{}","reason":{},"relevance_score":{:.2f},)"
        R"("retrieval_fidelity":"{}","source_path":{},"text":{},"token_count":{},{}{}}})"
        "\n",
        json_string(each.id), kind_of(each), json_string(explanation(each)), each.score,
        fidelity(each), json_string(each.source),
        // Another project's words stay there, where a purge or a seal can reach them.
        json_string(each.project.empty() ? each.text : ""), estimate_tokens(each.text),
        each.skill.empty() ? "" : format(R"("skill":{},)", json_string(each.skill)), occasion);
  for (const auto& [repo, text] : lines) {
    if (!storage::is_folder(where.repo(repo).root))
      continue;
    const auto file = where.repo(repo).root / audit_log;
    std::error_code ignored;
    if (storage::stamp_of(file).value_or(file_stamp{}).size > largest_audit)
      fs::rename(file, file.native() + ".1", ignored);
    std::ignore = storage::append_to_file(file, text);
  }
}

}  // namespace gitmem::recall
