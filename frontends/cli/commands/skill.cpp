#include "frontends/cli/parser/command.hpp"
#include "frontends/common/thin/recall_shapes.hpp"
#include "pipeline/recall/playbooks.hpp"

namespace gitmem::cli {
namespace {

result<recall::skill> skill_named(const std::string& wanted, text::indexes stores) {
  strings known;
  for (auto& each : recall::skills_in(stores)) {
    if (lower(each.name) == lower(wanted) || each.id == wanted)
      return std::move(each);
    known.push_back(one_line(each.name));
  }
  return fail(errc::not_found, "no skill is named '{}'; {}", one_line(wanted),
              known.empty() ? "add one to skills/ in the memory repo"
                            : format("choose from {}", join(known, ", ")));
}

std::size_t estimated_tokens(const recall::skill_contents& contents) {
  auto tokens = estimate_tokens(join(contents.hints, "\n"));
  for (const auto& each : contents.facts)
    tokens += estimate_tokens(each.text);
  return tokens;
}

void show_skill(const output& out, const recall::skill& tested,
                const recall::skill_contents& contents) {
  out.line(format(
      "Activated skill: {}\nTitle: {}\nVersion: {}\nStatus: {}\nScope: {}\nEstimated tokens: {}",
      tested.name, tested.title, tested.version, name(tested.status), name(tested.repo),
      estimated_tokens(contents)));
  const auto list = [&](std::string_view title, const strings& items) {
    out.line(format("{}:", title), style::bold);
    for (const auto& item : items)
      out.line(format("- {}", one_line(item)));
  };
  strings facts;
  for (const auto& each : contents.facts)
    facts.push_back(format("{} {}", each.id, each.text));
  list("Resolved facts", facts);
  list("Hints", contents.hints);
  list("Missing paths", contents.missing_paths);
  list("Blocked paths", contents.blocked_paths);
  list("Unsupported directives", contents.unsupported);
  if (!tested.can_activate())
    out.note(format("A {} skill never activates.", name(tested.status)));
}

class skill_test_command final : public command {
 public:
  void declare(options& flags) override { flags.value("--name", name_, "The skill").required(); }

  result<void> run(context& here) override {
    return here.read_with([&](const workspace& where) -> result<void> {
      GITMEM_TRY(const auto stores, storage::open_indexes(where));
      GITMEM_TRY(const auto tested, skill_named(name_, stores));
      const auto contents = recall::resolve(tested, stores, where);
      for (const auto& index : stores)
        GITMEM_CHECK(index.status());
      if (here.wants_json)
        here.out.print(encoded(skill_view{contents, tested, estimated_tokens(contents)}));
      else
        show_skill(here.out, tested, contents);
      return {};
    });
  }

 private:
  std::string name_;
};

}  // namespace

void add_skill_commands(command_table& table) {
  table.add_parent({"skill", command_group::agents, "Check the skills in the memory repo",
                    "gitmem skill test --name database-debug"});
  table.add<skill_test_command>({"skill test", command_group::agents,
                                 "Show what a skill would bring",
                                 "gitmem skill test --name database-debug"});
}

}  // namespace gitmem::cli
