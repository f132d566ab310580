#include <algorithm>

#include "frontends/cli/fact_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/fact_shapes.hpp"
#include "messages/base/id.hpp"
#include "messages/requests/review.hpp"
#include "pipeline/facts/relations.hpp"

namespace gitmem::cli {
namespace {

class conflicts_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, here.read());
    if (!here.wants_json && !here.out.is_terminal())
      return list_marked(here.out, store.memory);
    GITMEM_TRY(const auto pairs, facts::open_conflicts(store.memory));
    if (here.wants_json)
      here.out.print(encoded_as<conflict_view>(pairs));
    else
      show_open(here.out, pairs);
    return {};
  }

 private:
  /// UMX's list, which has settled conflicts too.
  static result<void> list_marked(const output& out, const storage::memory& memory) {
    GITMEM_TRY(auto marked, memory.facts({.state = storage::standing::any, .in_conflict = true}));
    std::ranges::stable_sort(marked, {}, &fact::place);
    for (const auto& item : marked)
      out.line(format("{}: {}", item.id, join(item.conflicts_with, ",")));
    return {};
  }

  static void show_open(const output& out, const std::vector<std::pair<fact, fact>>& pairs) {
    for (const auto& [first, second] : pairs) {
      for (const auto* side : {&first, &second})
        out.cells({{short_id(side->id), style::yellow},
                   side->text,
                   {format("(strength {}, {})", side->strength, iso_date(last_supported(*side))),
                    style::dim}});
      out.line();
    }
    out.line(pairs.empty() ? "No conflict is open." : "Settle one with: gitmem merge --keep ID",
             style::dim);
  }
};

class merge_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--dry-run", request_.dry_run, "Show what would be settled, and write nothing");
    flags.value("--keep", request_.keep, "Confirm this fact, and retire those it conflicts with");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(request_));
    show_settlements(here, report.settled);
    if (here.prints_json())
      return {};
    here.out.line(format("{} settled, {} left for you{}", report.settled.size(), report.still_open,
                         request_.dry_run ? " (dry run: nothing was written)" : ""),
                  style::bold);
    return {};
  }

 private:
  merge_request request_;
};

}  // namespace

void add_conflicts_commands(command_table& table) {
  table.add<conflicts_command>({"conflicts", command_group::review,
                                "List the facts that contradict each other", "gitmem conflicts"});
  table.add<merge_command>({"merge", command_group::curating, "Join repeats and settle conflicts",
                            "gitmem merge --keep 7QK2MZ"});
}

}  // namespace gitmem::cli
