#include "pipeline/code_history/codebase.hpp"

#include "frontends/cli/parser/command.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/history_shapes.hpp"
#include "messages/requests/code_history.hpp"

namespace gitmem::cli {
namespace {

class codemap_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--project-root", request_.root, "The checkout to map; by default this one");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(request_));
    GITMEM_TRY(const auto where, here.find_workspace());
    warn_of_team_file(here, where);
    if (here.wants_json)
      here.out.print(encoded(report, request_));
    else
      here.out.line(report.path.string());
    return {};
  }

 private:
  codemap_request request_;
};

class onboarding_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("PATH", request_.path, "A folder or a file; by default the whole project");
  }

  result<void> run(context& here) override {
    GITMEM_CHECK(read_with_history(here));
    GITMEM_TRY(const auto report, here.submit(request_));
    if (here.wants_json) {
      here.out.print(encoded(report, request_));
      return {};
    }
    for (const auto line : lines_of(report.text))
      here.out.line(line, line.starts_with('#') ? style::bold : style::plain);
    here.out.note(format("{} {}", report.had_drifted ? "The code had changed; renewed" : "Saved as",
                         report.path.string()));
    return {};
  }

 private:
  onboarding_request request_;
};

class docs_for_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("TASK_TYPE", type_, "Such as backend.api.auth").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(const auto found, code_history::docs_for(type_, where));
    if (here.prints_json()) {
      here.out.print(encoded(task_docs_view{found, type_}));
      return {};
    }
    std::vector<row> rows;
    for (const auto& [key, value] :
         found.docs.is_object() ? found.docs.entries() : json::members{{"docs", found.docs}})
      for (const auto& item : value.as_list())
        rows.push_back({{key, style::dim}, item.unquoted()});
    here.out.line(found.matched, style::bold);
    here.out.table({}, rows);
    return {};
  }

 private:
  std::string type_;
};

}  // namespace

void add_codebase_commands(command_table& table) {
  table.add<codemap_command>({"codemap", command_group::history,
                              "Map every file's entry points, exports and imports",
                              "gitmem codemap"});
  table.add<onboarding_command>({"onboarding", command_group::history,
                                 "Write a newcomer's brief of the project or a part of it",
                                 "gitmem onboarding app/payments"});
  table.add<docs_for_command>({"docs-for", command_group::history,
                               "Look up the documents for a kind of task",
                               "gitmem docs-for backend.api.auth"});
}

}  // namespace gitmem::cli
