#include "frontends/invocation/hybrid.hpp"

#include "messages/requests/models.hpp"
#include "pipeline/recall/meaning.hpp"

namespace gitmem::inline invocation {

result<query_meaning> meaning_of(const std::string& text, std::vector<embedded_kind> kinds,
                                 context& here) {
  GITMEM_TRY(const auto where, here.found ? *here.found : here.find_workspace());
  std::erase_if(kinds, [&](embedded_kind kind) { return !recall::is_embedded(kind, where); });
  if (!recall::is_hybrid(where) || trim(text).empty() || kinds.empty())
    return query_meaning{};
  auto report = here.submit(embed_request{text, std::move(kinds)});
  if (!report && report.error().code == errc::cancelled)
    return fail(report.error());
  if (!report)
    return query_meaning{.shortfall = "This search is lexical only: " + report.error().message};
  return query_meaning{std::move(report->query),
                       report->missing == 0
                           ? ""
                           : "This search is lexical only for what has no vector yet; `gitmem "
                             "rebuild-index --embeddings` embeds that"};
}

result<std::string> add_meaning(recall::search_request& request, std::vector<embedded_kind> kinds,
                                context& here) {
  GITMEM_TRY(const auto where, here.find_workspace());
  if (!recall::is_hybrid(where) || !text::parse_search(request.text, where).phrases.empty())
    return "";
  GITMEM_CHECK(here.read());
  GITMEM_TRY(auto found, meaning_of(request.text, std::move(kinds), here));
  request.meaning = std::move(found.vector);
  return found.shortfall;
}

result<void> embed_everything(context& here) {
  GITMEM_TRY(const auto report, here.submit(embed_request{}));
  if (!report.problem.empty())
    return fail(errc::io, "{}; {} kept, and the same command goes on with the other {}",
                report.problem, counted(report.covered, "vector"), report.missing);
  here.out.note(format("{}, {} of them new.", counted(report.covered, "vector"), report.embedded));
  if (const auto where = here.find_workspace(); where && !recall::is_hybrid(*where))
    here.out.note("Search uses them after `gitmem config set search.backend hybrid`.");
  return {};
}

}  // namespace gitmem::inline invocation
