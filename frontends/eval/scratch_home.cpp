#include "frontends/eval/scratch_home.hpp"

#include "messages/base/id.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/home.hpp"
#include "pipeline/recall/meaning.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"
#include "storage/os/process.hpp"
#include "storage/sessions/session_codec.hpp"

namespace gitmem::eval {

scratch_home::scratch_home(const invocation::context& caller)
    : engine_{caller.engine()}, root_{fs::temp_directory_path() / ("gitmem-eval-" + new_id())} {
  env_.variables = {{"PATH", std::string{caller.env["PATH"]}},
                    {"HOME", root_},
                    {"UMX_HOME", memory()},
                    {"UMX_DAEMON", "off"}};
}

scratch_home::~scratch_home() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

result<workspace> scratch_home::where() const {
  return config::find_workspace(env_, checkout());
}

result<any_report> scratch_home::run(any_request request) const {
  GITMEM_CHECK(storage::make_folders(checkout()));
  return engine_({new_id(), origin::person, checkout(), env_, std::move(request)},
                 [](const progress&) {});
}

result<void> scratch_home::use_encoder_of(const workspace& user) {
  const auto& chosen = user.settings.of<config::embedding_settings>();
  for (const auto& setting : std::vector<configure_request>{
           {"search.backend", "hybrid"},
           {"search.embedding.model", chosen.chosen_model()},
           {"search.embedding.min_similarity", format("{}", chosen.min_similarity)},
           {"search.embedding.candidate_limit", format("{}", chosen.candidate_limit)}})
    GITMEM_CHECK(submit(setting));
  const auto models = config::home{memory()}.models();
  GITMEM_CHECK(storage::make_folders(models.parent_path()));
  std::error_code problem;
  fs::create_directory_symlink(fs::absolute(user.home.models()), models, problem);
  if (problem)
    return fail(errc::io, "cannot link {}: {}", models.string(), problem.message());
  return {};
}

result<recall::search_request> scratch_home::search_for(const std::string& text, std::size_t limit,
                                                        embedded_kind kind) const {
  recall::search_request request{text, limit};
  GITMEM_TRY(const auto place, where());
  if (!recall::is_hybrid(place) || !text::parse_search(text, place).phrases.empty())
    return request;
  // A search waits only so long for what has no vector yet.
  for (embed_report report; request.meaning.empty() || report.missing > 0;) {
    GITMEM_TRY(const auto answer, run(embed_request{text, {kind}}));
    report = *answer.as<embed_report>();
    if (!report.problem.empty())
      return fail(errc::io, "{}", report.problem);
    if ((request.meaning = report.query).empty())
      break;
  }
  return request;
}

result<void> scratch_home::store(const std::vector<given_fact>& facts) {
  GITMEM_TRY(auto place, where());
  if (!place.has_project()) {
    GITMEM_CHECK(submit(init_project_request{}));
    GITMEM_TRY(place, where());
  }
  const auto created = place.now - std::chrono::days{3};
  std::map<repo_kind, std::map<std::string, std::string>> files;
  for (const auto& given : facts) {
    const fact item{.id = derived_id(created, given.name),
                    .text = fact_text(given.text),
                    .place = given.place,
                    .status = consolidation::stable,
                    .created = created};
    if (!item.text.empty() && names_.emplace(item.id, given.name).second)
      files[item.place.repo][storage::path_of(item.place)] += storage::encode_fact(item) + '\n';
  }
  for (const auto& [kind, contents] : files) {
    for (const auto& [path, lines] : contents)
      GITMEM_CHECK(storage::append_to_file(place.repo(kind).root / path, lines));
    GITMEM_CHECK(commit(place.repo(kind).root, created));
  }
  return submit(index_request{});
}

std::string scratch_home::name_of(const std::string& fact_id) const {
  const auto found = names_.find(fact_id);
  return found == names_.end() ? "" : found->second;
}

result<void> scratch_home::collect(const std::string& tool, const session& talk) const {
  auto lines = storage::encode_meta(talk.meta);
  for (const auto& item : talk.events)
    lines += storage::encode_event(item);
  return submit(collect_request{.tool = tool,
                                .input = std::move(lines),
                                .format = collect_format::jsonl,
                                .session_id = talk.meta.id});
}

result<void> scratch_home::commit(const fs::path& work_tree, timestamp when) const {
  auto env = env_;
  for (const std::string who : {"GIT_AUTHOR_", "GIT_COMMITTER_"}) {
    env.variables[who + "NAME"] = "gitmem eval";
    env.variables[who + "EMAIL"] = "eval@example.invalid";
    env.variables[who + "DATE"] = iso_time(std::chrono::floor<std::chrono::seconds>(when));
  }
  std::vector<strings> commands{
      {"git", "add", "--all"}, {"git", "-c", "gc.auto=0", "commit", "--allow-empty", "-m", "Work"}};
  if (!storage::is_folder(work_tree / ".git"))
    commands.insert(commands.begin(), {"git", "init", "--initial-branch=main"});
  GITMEM_CHECK(storage::make_folders(work_tree));
  for (const auto& command : commands) {
    GITMEM_TRY(const auto ended, storage::run_program({command, work_tree, env}));
    if (ended.exit_code != 0)
      return fail(errc::io, "`{}` failed: {}", join(command, " "), one_line(ended.err));
  }
  return {};
}

}  // namespace gitmem::eval
