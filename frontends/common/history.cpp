#include "frontends/common/history.hpp"

#include "frontends/invocation/hybrid.hpp"
#include "messages/requests/code_history.hpp"
#include "pipeline/code_history/ingest.hpp"
#include "pipeline/code_history/policy.hpp"
#include "pipeline/episodes/episodes.hpp"

namespace gitmem::inline common {

result<reading> read_with_episodes(context& here) {
  GITMEM_TRY(auto known, here.read());
  if (!episodes::are_episodes_current(known.where))
    GITMEM_CHECK(here.submit(index_request{.with_episodes = true}));
  return known;
}

result<reading> read_with_history(context& here) {
  GITMEM_TRY(auto known, read_with_episodes(here));
  warn_of_team_file(here, known.where);
  if (!code_history::needs_catching_up(known.where))
    return known;
  GITMEM_CHECK(here.submit(ingest_request{}));
  return here.read();
}

result<std::vector<report::answer>> ask_history(context& here, report::question asked) {
  GITMEM_CHECK(read_with_history(here));
  GITMEM_CHECK(add_meaning(asked, here));
  const auto ask = [&](const workspace& where) { return report::query(asked, where); };
  auto answers = here.read_with(ask);
  if (answers || answers.error().code != errc::damaged)
    return answers;
  GITMEM_CHECK(here.submit(ingest_request{.scope = ingest_scope::log, .force = true}));
  return here.read_with(ask);
}

result<void> add_meaning(report::question& asked, context& here) {
  using enum embedded_kind;
  GITMEM_TRY(auto found, meaning_of(report::words_to_embed(asked),
                                    asked.only == report::answer_kind::file
                                        ? std::vector{episodes, files}
                                        : std::vector{entries, episodes, files, commits},
                                    here));
  asked.meaning = std::move(found.vector);
  if (!found.shortfall.empty())
    here.out.note(here.notices.emplace_back(std::move(found.shortfall)));
  return {};
}

void warn_of_team_file(context& here, const workspace& where) {
  const auto rules = code_history::policy::read(where);
  for (const auto& fault : rules ? rules->faults() : strings{})
    here.out.note(here.notices.emplace_back(format("Warning: {}.", fault)));
}

std::string commit_line(const project_commit& commit) {
  return format("{}{} {}", commit.short_hash(),
                commit.authored == timestamp{} ? "" : ' ' + iso_date(commit.authored),
                commit.subject);
}

}  // namespace gitmem::inline common
