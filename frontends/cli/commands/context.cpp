#include "config/projects.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/status_shapes.hpp"

namespace gitmem::cli {
namespace {

class context_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("PROJECT", project_, "By default the one around the current folder");
    flags.flag("--short", request_.for_session, "A short one, to start a session with");

    flags.value("--limit", request_.limit, "The most entries");
    flags.value("--max-bytes", request_.max_bytes, "The most bytes (32768; 6144 with --short)");
  }

  result<void> run(context& here) override {
    if (!project_.empty())
      GITMEM_CHECK(here.move_to_project(project_));
    request_.client = config::calling_agent(here.env);
    GITMEM_TRY(const auto known, read_with_episodes(here));
    GITMEM_TRY(const auto made, report::make_brief(request_, known.memory, known.where));
    if (here.wants_json)
      here.out.print(encoded(brief_view{made, project_label(known.where)}));
    else
      here.out.line(std::string_view{made.text}.substr(0, made.text.size() - 1));
    return {};
  }

 private:
  std::string project_;
  report::brief_request request_;
};

}  // namespace

void add_context_commands(command_table& table) {
  table.add<context_command>({"context", command_group::continuity,
                              "Print a brief of where a project stands",
                              "gitmem context shop --short --max-bytes 4000"});
}

}  // namespace gitmem::cli
