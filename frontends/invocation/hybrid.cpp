#include "frontends/invocation/hybrid.hpp"

#include "messages/requests/models.hpp"
#include "pipeline/recall/meaning.hpp"

namespace gitmem::inline invocation {

result<std::string> add_meaning(recall::search_request& request, context& here) {
  GITMEM_TRY(const auto where, here.find_workspace());
  // A phrase asks for exact words.
  if (!recall::is_hybrid(where) || trim(request.text).empty() ||
      !text::parse_search(request.text, where).phrases.empty())
    return "";
  GITMEM_CHECK(here.read());
  auto report = here.submit(embed_request{.query = request.text});
  if (!report && report.error().code == errc::cancelled)
    return fail(report.error());
  if (!report || report->query.empty())
    return format("This search is lexical only: {}",
                  report ? report->problem : report.error().message);
  request.meaning = std::move(report->query.vector);
  if (report->missing == 0)
    return "";
  return format(
      "This search is lexical only for {} of {} facts and notes; `gitmem rebuild-index "
      "--embeddings` embeds them",
      report->missing, report->missing + report->covered);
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
