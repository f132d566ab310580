#include "pipeline/report/why.hpp"

#include <algorithm>

#include "frontends/cli/parser/command.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/common/dream_shapes.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/review_shapes.hpp"
#include "messages/base/id.hpp"
#include "pipeline/dream/gather/advice.hpp"
#include "pipeline/facts/dream_log.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/facts/trust.hpp"

namespace gitmem::cli {
namespace {

using report::explanation;

cell code_verdict(const code_anchor& anchor, facts::anchor_state state) {
  using enum facts::anchor_state;
  constexpr auto verdicts =
      names("still agrees", "still agrees, in another place", "has changed: the fact is stale",
            "is gone: the fact is stale", "cannot be checked");
  static_assert(verdicts.size() == all_of<facts::anchor_state>().size());
  return {format("{} {}", anchor.path, verdicts.at(static_cast<std::size_t>(state))),
          is_stale(state)      ? style::red
          : state == unchecked ? style::plain
                               : style::green};
}

std::string support_of(const explanation& told) {
  const auto& item = told.item;
  strings parts{format("strength {} of 5", item.strength), std::string{name(item.verified)},
                format("from {}", replace_all(name(item.source), "_", " "))};
  if (!item.corroborating_tools.empty())
    parts.push_back("also seen by " + join(item.corroborating_tools, " and "));
  if (told.use.sessions > 0)
    parts.push_back("used in " + counted(told.use.sessions, "session"));
  return join(parts, ", ");
}

void show_explanation(const output& out, const explanation& told,
                      const std::vector<code_history::tied_commit>& commits) {
  const auto& item = told.item;
  std::vector<row> rows;
  const auto add = [&](std::string_view label, cell value) {
    rows.push_back({{label, style::dim}, std::move(value)});
  };
  const auto reason = tag::reason_among(item.tags);
  add("fact",
      format("{}, {} {}, {} scope, topic {}{}", item.id, status_word(item),
             item.kind ? name(*item.kind) : "fact", name(item.place.scope), item.place.topic,
             reason.empty() ? "" : ", waits for: " + replace_all(reason, "_", " ")));
  if (item.task)
    add("task", name(*item.task));
  add("support", support_of(told));
  if (told.quotations.empty())
    add("source", format("{}, {}", item.from.tool, iso_date(item.created)));
  if (item.from.extracted_by.starts_with(facts::model_prefix))
    add("written by", item.from.extracted_by.substr(facts::model_prefix.size()));
  for (const auto& [source, role, words] : told.quotations) {
    add("evidence", format("{}, {}, session {}, event {}", iso_date(source.time), source.tool,
                           source.session, source.event));
    add("", words.empty() ? cell{"(this project's store does not hold that session)", style::dim}
                          : cell{format("{}: \"{}\"", name(role), words), style::cyan});
  }
  const auto add_facts = [&](std::string_view label, const std::vector<fact>& facts, style look) {
    for (const auto& other : facts)
      add(label,
          {format("{} {} ({})", short_id(other.id), other.text, iso_date(other.created)), look});
  };
  add_facts("replaced", told.earlier, style::plain);
  add_facts("replaced by", told.later, style::yellow);
  add_facts("conflicts with", told.rivals, style::red);
  for (const auto& [commit, tie] : commits)
    add(tie == code_history::fact_tie::entity ? "related commit" : "commit", commit_line(commit));
  if (told.code)
    add("code", code_verdict(*item.anchor, *told.code));
  out.line(item.text, style::bold);
  out.table({}, rows);
}

class why_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("ID", id_, "Any unique part of the fact's id").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, here.read());
    GITMEM_TRY(const auto told, report::explain(id_, store.memory, store.where));
    GITMEM_TRY(const auto commits, code_history::commits_of_fact(told.item, store.where));
    if (here.wants_json)
      here.out.print(encoded(explanation_view{told, commits}));
    else
      show_explanation(here.out, told, commits);
    return {};
  }

 private:
  std::string id_;
};

class history_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--fact,ID", id_, "The fact; without one, the dreams that can be taken back");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, here.read());
    return id_ ? show_lineage(here, store) : show_dreams(here, store.where);
  }

 private:
  result<void> show_lineage(const context& here, const reading& store) const {
    GITMEM_TRY(const auto item, facts::find_readable(*id_, store.memory, store.where));
    GITMEM_TRY(const auto chain, facts::lineage(store.memory, item));
    if (here.wants_json) {
      here.out.print(encoded_as<related_view>(chain));
      return {};
    }
    for (const auto& each : chain)
      if (here.out.is_terminal())
        here.out.cells({{short_id(each.id), style::dim},
                        iso_date(each.created),
                        {each.text, is_active(each) ? style::bold : style::dim}});
      else
        here.out.cells({each.id, each.text});
    return {};
  }

  static result<void> show_dreams(const context& here, const workspace& where) {
    std::vector<listed> rows;
    for (const auto& id : where.has_project() ? facts::logged_dream_ids(where.repo()) : strings{}) {
      GITMEM_TRY(const auto dream, facts::read_logged_dream(where.repo(), id));
      rows.push_back(
          {id, iso_time(std::chrono::floor<std::chrono::seconds>(dream.time)), dream.summary});
    }
    if (here.wants_json)
      here.out.print(encoded_as<past_dream_view>(rows));
    else
      show_list(here.out, "Dreamed", rows, "No dream on this machine has changed a fact.");
    return {};
  }

  std::optional<std::string> id_;
};

}  // namespace

void add_why_commands(command_table& table) {
  table.add<why_command>({"why", command_group::daily,
                          "Show where a fact came from, and whether it still holds",
                          "gitmem why 7QK2MZ"});
  table.add<history_command>({"history", command_group::review,
                              "Show how a fact changed, or list the recent dreams",
                              "gitmem history --fact 7QK2MZ"});
}

}  // namespace gitmem::cli
