#include "frontends/cli/consultation.hpp"

#include "config/model_settings.hpp"
#include "frontends/common/dream_output.hpp"
#include "messages/base/id.hpp"
#include "pipeline/dream/finish/finish.hpp"
#include "pipeline/dream/model/model_run.hpp"

namespace gitmem::cli {
namespace {

std::string left_for_later(const consult_report& report) {
  return format("The rest waits for a later dream: {}", report.problem);
}

std::string consultation_summary(const consult_report& report, bool dry_run) {
  if (!report.skipped.empty())
    return "No model was asked: " + report.skipped;
  if (report.questions == 0)
    return report.problem.empty() ? "There is nothing to ask a model" : "No model answered";
  if (dry_run)
    return format("A model would be asked {}, of about {}", counted(report.questions, "question"),
                  counted(report.tokens, "token"));
  const auto& changes = report.dreamed.changes;
  return format("{}: {} from {} and {}{}", join(report.models, ", "),
                changes.empty() ? "nothing new" : dream::finish::tally(changes),
                counted(report.questions, "question"), counted(report.tokens, "token"),
                report.ungrounded == 0 ? ""
                                       : format("; {} had no ground in the session",
                                                counted(report.ungrounded, "proposal")));
}

}  // namespace

result<std::optional<consult_report>> consult_model(const consult_request& request, context& here,
                                                    const fs::path& directory) {
  GITMEM_TRY(const auto where,
             config::find_workspace(here.env, directory.empty() ? here.cwd : directory));
  for (const auto& problem : where.settings.of<config::model_settings>().ignored)
    here.out.note("Ignored: " + problem);
  if (!dream::model::is_wanted(request, where))
    return std::nullopt;
  auto report = here.submit(request, directory);
  if (!report && report.error().code == errc::cancelled)
    return fail(report.error());
  auto consulted = report ? std::move(*report) : consult_report{.problem = report.error().message};
  if (here.prints_json() && !consulted.problem.empty())
    here.out.note(left_for_later(consulted));
  return consulted;
}

json dream_json(dream_report built_in, const std::optional<consult_report>& consulted,
                bool dry_run) {
  if (!consulted)
    return dream_json(built_in, dry_run);
  const auto& later = consulted->dreamed;
  if (!later.changes.empty()) {
    built_in.changes.insert(built_in.changes.end(), later.changes.begin(), later.changes.end());
    built_in.skipped.clear();
  }
  auto members = dream_json(built_in, dry_run).entries();
  members.emplace_back("model",
                       json::object({{"status", !consulted->problem.empty()  ? "partial"
                                                : consulted->skipped.empty() ? "ok"
                                                                             : "skipped"},
                                     {"message", consultation_summary(*consulted, dry_run)},
                                     {"problem", json::text_or_null(consulted->problem)},
                                     {"models", consulted->models},
                                     {"questions", consulted->questions},
                                     {"tokens", consulted->tokens},
                                     {"proposed", consulted->proposed},
                                     {"ungrounded", consulted->ungrounded},
                                     {"rulings", consulted->rulings},
                                     {"dream_id", json::text_or_null(later.dream_id)}}));
  return json::object(members);
}

void show_consultation(const output& out, const consult_report& report, bool dry_run) {
  show_changes(out, report.dreamed.changes);
  out.line(consultation_summary(report, dry_run), report.questions > 0 ? style::bold : style::dim);
  if (!report.problem.empty())
    out.line(left_for_later(report), style::yellow);
  if (!report.dreamed.dream_id.empty())
    out.line(format("To take it back: gitmem dream --undo {}", short_id(report.dreamed.dream_id)),
             style::dim);
}

}  // namespace gitmem::cli
