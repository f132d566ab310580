#include "frontends/cli/dream_view.hpp"

#include "frontends/common/dream_output.hpp"
#include "frontends/common/dream_shapes.hpp"
#include "messages/base/id.hpp"
#include "pipeline/dream/finish/finish.hpp"

namespace gitmem::cli {
namespace {

std::string left_for_later(const model_report& report) {
  return format("The rest waits for a later dream: {}", report.problem);
}

json project_json(const output& out, const project_dream& each, bool dry_run) {
  auto members = each.failure.empty()
                     ? full_dream_json(out, each.dreamed, dry_run).entries()
                     : json::members{{"status", "error"}, {"message", each.failure}};
  std::erase_if(members, [](const json::member& member) { return member.first == "project"; });
  members.insert(members.begin(), {"project", each.project});
  return json::object(members);
}

}  // namespace

std::string model_summary(const model_report& report, bool dry_run) {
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
                                       : format("; {} had no ground in the sessions",
                                                counted(report.ungrounded, "proposal")));
}

json full_dream_json(const output& out, full_dream_report report, bool dry_run) {
  auto& [built_in, by_model] = report;
  if (!by_model)
    return encoded(dream_view{built_in, dry_run});
  if (!by_model->problem.empty())
    out.note(left_for_later(*by_model));
  if (!by_model->dreamed.changes.empty()) {
    append_all(built_in.changes, by_model->dreamed.changes);
    built_in.skipped.clear();
  }
  return encoded(
      dream_with_model_view{{built_in, dry_run}, {*by_model, model_summary(*by_model, dry_run)}});
}

void show_model_run(const output& out, const model_report& report, bool dry_run) {
  show_changes(out, report.dreamed.changes);
  out.line(model_summary(report, dry_run), report.questions > 0 ? style::bold : style::dim);
  if (!report.problem.empty())
    out.line(left_for_later(report), style::yellow);
  if (!report.dreamed.dream_id.empty())
    out.line(format("To take it back: gitmem dream --undo {}", short_id(report.dreamed.dream_id)),
             style::dim);
}

void show_full_dream(const output& out, const full_dream_report& report, bool dry_run) {
  show_dream(out, report.built_in, dry_run);
  if (report.by_model)
    show_model_run(out, *report.by_model, dry_run);
}

void show_all_dreams(context& here, const dream_all_report& report, bool dry_run) {
  here.failed = std::ranges::any_of(
      report.projects, [](const project_dream& each) { return !each.failure.empty(); });
  if (here.prints_json())
    return here.out.print(json::array(report.projects, [&](const project_dream& each) {
      return project_json(here.out, each, dry_run);
    }));
  if (report.projects.empty())
    here.out.line("No project has a memory yet. 'gitmem capture --all-projects' starts them.");
  for (const auto& [project, dreamed, failure] : report.projects) {
    here.out.line(project, style::bold);
    if (failure.empty())
      show_full_dream(here.out, dreamed, dry_run);
    else
      here.out.line(failure, style::red);
  }
}

}  // namespace gitmem::cli
