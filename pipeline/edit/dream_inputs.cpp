#include "pipeline/dream/gather/gaps.hpp"
#include "pipeline/edit/decide.hpp"
#include "pipeline/notes/handovers.hpp"
#include "pipeline/notes/left_text.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/os/files.hpp"

// What people and agents leave for the next dream.
namespace gitmem::edit {

result<decision<gap_signal>> decide(const gap_request& request, const workspace& where) {
  GITMEM_TRY(const auto redact, redact::redactor::of(where));
  auto signal = request.signal;
  signal.time = where.now;
  for (auto* text :
       {&signal.query, &signal.resolution_context, &signal.proposed_fact, &signal.session})
    *text = one_line(redact(*text));
  if (signal.query.empty() || signal.proposed_fact.empty())
    return fail(errc::invalid, "a gap needs a query and a proposed fact");
  return decision<gap_signal>{
      {{where.repo(),
        "umx: record a gap",
        {append_line{config::layout::gaps, dream::gather::encode_gap(signal).dump()}}}},
      signal};
}

result<decision<handover_report>> decide(const handover_request& request, const workspace& where) {
  GITMEM_TRY(const auto text, notes::text_to_leave(request.text, "the handover", where));
  if (text.empty())
    return fail(errc::invalid, "the handover is empty; give its words, or --file");
  const auto handover = notes::encode_handover(text, where.now);
  const auto repo = where.repo();
  const auto archive = format("{}/{}.md", notes::handover_archive, iso_date(where.now));
  const auto gap = storage::stamp_of(repo.root / archive) ? "\n" : "";
  return decision<handover_report>{
      {{repo,
        "umx: write a handover",
        {put_file{config::layout::handover, handover}, append_line{archive, gap + handover}}}},
      {repo.root / config::layout::handover, repo.root / archive}};
}

}  // namespace gitmem::edit
