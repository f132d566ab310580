#include "frontends/common/history_view.hpp"

#include <cmath>

#include "frontends/setup/git_hook.hpp"
#include "messages/requests/code_history.hpp"
#include "pipeline/code_history/ingest.hpp"
#include "pipeline/code_history/policy.hpp"

namespace gitmem::inline common {
namespace {

json commit_or_null(const std::optional<project_commit>& commit) {
  return commit ? commit_json(*commit) : json{};
}

json authorships_json(const std::vector<code_history::authorship>& links) {
  return json::array(links, [](const code_history::authorship& link) {
    return json::object({{"session_id", link.session},
                         {"agent", link.agent},
                         {"request", json::text_or_null(link.request)},
                         {"event", link.event},
                         {"ts", iso_time(link.time)},
                         {"committed", link.committed}});
  });
}

json tied_facts_json(const std::vector<code_history::tied_fact>& facts) {
  return json::array(facts, [](const code_history::tied_fact& each) {
    const auto& item = each.item;
    return json::object({{"fact_id", item.id},
                         {"text", item.text},
                         {"kind", facts::is_anti_pattern(item) ? "anti-pattern"
                                  : item.kind                  ? name(*item.kind)
                                                               : "fact"},
                         {"link", name(each.tie)}});
  });
}

json paths_json(const project_commit& commit) {
  return json::array(commit.files, std::mem_fn(&changed_file::path));
}

}  // namespace

result<reading> read_with_history(context& here) {
  GITMEM_TRY(auto known, here.read());
  warn_of_team_file(here, known.where);
  if (!code_history::needs_catching_up(known.where))
    return known;
  GITMEM_CHECK(here.submit(ingest_request{}));
  return here.read();
}

result<std::vector<report::answer>> ask_history(context& here, const report::question& asked) {
  GITMEM_CHECK(read_with_history(here));
  const auto ask = [&](const workspace& where) { return report::query(asked, where); };
  auto answers = here.read_with(ask);
  if (answers || answers.error().code != errc::damaged)
    return answers;
  GITMEM_CHECK(here.submit(ingest_request{.scope = ingest_scope::log, .force = true}));
  return here.read_with(ask);
}

void warn_of_team_file(context& here, const workspace& where) {
  const auto rules = code_history::policy::read(where);
  for (const auto& fault : rules ? rules->faults() : strings{})
    here.out.note(here.notices.emplace_back(format("Warning: {}.", fault)));
}

json commit_json(const project_commit& commit) {
  return json::object({{"hash", commit.hash},
                       {"short_hash", commit.short_hash()},
                       {"author", commit.author},
                       {"date", iso_time(commit.authored)},
                       {"subject", commit.subject},
                       {"message", trim(format("{}\n\n{}", commit.subject, commit.body))},
                       {"category", name(commit.category)},
                       {"observation", name(commit.kind)},
                       {"entities", commit.entities},
                       {"files", paths_json(commit)},
                       {"skipped", json::text_or_null(commit.skipped)},
                       {"branch", json::text_or_null(commit.branch)},
                       {"repo", json::text_or_null(commit.repo)}});
}

json feature_json(const code_history::feature& built) {
  const auto& commit = built.commit;
  return json::object({{"name", commit.feature},
                       {"description", commit.body.empty() ? commit.subject : commit.body},
                       {"status", name(built.status)},
                       {"why", json::text_or_null(built.why)},
                       {"commit", commit.hash},
                       {"date", iso_time(commit.authored)},
                       {"files", paths_json(commit)},
                       {"repo", json::text_or_null(commit.repo)}});
}

json answer_json(const report::answer& found) {
  constexpr double three_decimals = 1000;
  return json::object({{"kind", name(found.kind)},
                       {"id", found.id},
                       {"text", found.text},
                       {"relevance", std::round(found.relevance * three_decimals) / three_decimals},
                       {"excerpt", json::text_or_null(found.excerpt)},
                       {"remark", json::text_or_null(found.remark)},
                       {"date", found.time},
                       {"files", found.files},
                       {"repo", json::text_or_null(found.repo)}});
}

json detail_json(const report::commit_detail& detail) {
  std::size_t insertions = 0;
  std::size_t deletions = 0;
  for (const auto& each : detail.counts) {
    insertions += each.added;
    deletions += each.deleted;
  }
  const auto count_json = [](const report::line_count& each) {
    return json::object(
        {{"path", each.path}, {"insertions", each.added}, {"deletions", each.deleted}});
  };
  auto members = commit_json(detail.commit).entries();
  members.insert(members.end(), {{"insertions", detail.counts.empty() ? json{} : json{insertions}},
                                 {"deletions", detail.counts.empty() ? json{} : json{deletions}},
                                 {"line_counts", json::array(detail.counts, count_json)},
                                 {"diff", detail.diff},
                                 {"diff_is_cut", detail.diff_is_cut},
                                 {"withheld", detail.withheld},
                                 {"ends_history", detail.ends_history},
                                 {"reverted_by", commit_or_null(detail.reverted_by)},
                                 {"sessions", authorships_json(detail.sessions)},
                                 {"facts", tied_facts_json(detail.facts)}});
  return json::object(members);
}

json blame_json(const report::blame_report& report) {
  return json::object(
      {{"path", report.path},
       {"line", report.line},
       {"text", json::text_or_null(report.text)},
       {"text_is_withheld", report.is_withheld},
       {"commit", commit_or_null(report.commit ? report.commit : report.horizon)},
       {"history_ends_at", report.horizon ? json{report.horizon->hash} : json{}},
       {"before_the_noise", commit_or_null(report.substance)},
       {"request",
        json::text_or_null(report.sessions.empty() ? "" : report.sessions.front().request)},
       {"sessions", authorships_json(report.sessions)},
       {"facts", tied_facts_json(report.facts)},
       {"other_commits", json::array(report.earlier, commit_json)}});
}

json tied_commits_json(const std::vector<code_history::tied_commit>& commits) {
  return json::array(commits, [](const code_history::tied_commit& each) {
    return json::object(
        {{"hash", each.commit.hash}, {"subject", each.commit.subject}, {"link", name(each.tie)}});
  });
}

json::members totals_members(const code_history::history_totals& totals) {
  return {{"commit_count", totals.commits},     {"skipped_commit_count", totals.skipped},
          {"feature_count", totals.features},   {"file_count", totals.files},
          {"decision_count", totals.decisions}, {"anti_pattern_count", totals.anti_patterns},
          {"last_ingest", totals.last_ingest}};
}

std::string commit_line(const project_commit& commit) {
  return format("{}{} {}", commit.short_hash(),
                commit.authored == timestamp{} ? "" : ' ' + iso_date(commit.authored),
                commit.subject);
}

history_condition check_history(const reading& known, report::problems& found) {
  const auto hook = setup::find_git_hook(known.where);
  if (!hook)
    return {};
  if (hook->state == setup::git_hook_state::outdated)
    found.push_back({"git", format("{} would not start this gitmem", hook->file.string()),
                     "run `gitmem git-hook`"});
  const auto rules = code_history::policy::read(known.where);
  if (!rules)
    found.push_back({"git", rules.error().message, "correct it; until then no commit is ingested"});
  for (const auto& fault : rules ? rules->faults() : strings{})
    found.push_back({"git", fault, "correct it"});
  for (const auto& warning : rules ? rules->warnings() : strings{})
    found.push_back({"git", warning, "move it to your own settings", report::remedy::none, true});

  const auto totals =
      code_history::totals(known.memory, known.where).value_or(code_history::history_totals{});
  const auto& skip = totals.last_skip;
  history_condition condition{
      json::object({{"hook", name(hook->state)},
                    {"hook_path", hook->file.string()},
                    {"last_ingest", totals.last_ingest},
                    {"last_skip", skip ? json::object({{"hash", skip->hash},
                                                       {"subject", skip->subject},
                                                       {"reason", skip->skipped}})
                                       : json{}}}),
      {format("git hook: {}; {} ingested", name(hook->state), counted(totals.commits, "commit"))}};
  if (skip)
    condition.lines.push_back(format("last skipped: {} ({})", commit_line(*skip), skip->skipped));
  return condition;
}

}  // namespace gitmem::inline common
