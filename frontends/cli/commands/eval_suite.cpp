#include "frontends/cli/commands/eval_suite.hpp"

#include "frontends/eval/report.hpp"
#include "pipeline/providers/embed.hpp"
#include "pipeline/recall/meaning.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {

void suite_command::declare(options& flags) {
  flags.value("--cases", how_.cases, "The data: a file, gzipped or not, or a folder of them");
  flags.value("--case,--query-id", how_.only_case, "Run only the case with this id");
  flags.value("--every", how_.every, "Run one case in N");
  flags.value("--out-dir", how_.out_dir,
              "Keep each result and the report here, and resume from it");
  flags.value("--jobs", how_.jobs, "Homes at work at once (default 2)");
  flags.flag("--lexical", is_lexical_, "Do without the model of `gitmem model get`");
  declare_own(flags);
}

/// A server is never used, since a run would cost much.
result<void> suite_command::choose_encoder(eval::suite& cases, const context& here) {
  const auto user = here.find_workspace();
  if (is_lexical_ || !user || !recall::is_hybrid(*user))
    return {};
  const auto& settings = user->settings.of<config::embedding_settings>();
  if (!settings.runs_in_engine())
    return {};
  if (const auto usable = providers::vector_space(*user); !usable)
    return fail(usable.error().code, "{}; --lexical does without it", usable.error().message);
  cases.method.emplace_back("encoder", settings.chosen_model());
  how_.with_encoder_of = *user;
  return {};
}

result<void> suite_command::run(context& here) {
  if (how_.cases && how_.out_dir &&
      !how_.out_dir->lexically_relative(*how_.cases).string().starts_with(".."))
    return fail(errc::usage, "--out-dir lies inside --cases, so results would be read as cases");
  GITMEM_TRY(auto cases, build(here));
  GITMEM_CHECK(choose_encoder(cases, here));
  GITMEM_TRY(auto trials, eval::run_trials(cases, how_, here));
  const auto made = eval::sum_up(cases, std::move(trials));
  if (here.prints_json())
    here.out.print(eval::report_to_json(made));
  else
    eval::show(made, here.out);
  here.failed = !made.shortfalls().empty();
  if (!how_.out_dir)
    return {};
  return storage::replace_file(*how_.out_dir / (cases.name + ".json"),
                               eval::report_to_json(made).pretty() + '\n');
}

}  // namespace gitmem::cli
