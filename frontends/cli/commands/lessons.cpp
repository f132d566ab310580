#include "pipeline/facts/lessons.hpp"

#include "frontends/cli/fact_output.hpp"
#include "frontends/cli/given_text.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/episode_shapes.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/history_shapes.hpp"
#include "messages/base/id.hpp"

namespace gitmem::cli {
namespace {

/// What saving a decision and saving an anti-pattern have in common.
class add_lesson_command : public command {
 protected:
  void declare_lesson(options& flags, const std::string& help) {
    flags.value("TEXT", words_, help).required();
    flags.value("--commit", commit_, "The commit that it is about");
  }

  result<std::string> text() const { return given_text(words_); }

  result<void> save(context& here, remember_request request) const {
    request.client = config::calling_agent(here.env);
    request.commit = commit_;
    GITMEM_TRY(const auto report, here.submit(request));
    print_saved(here, report.changes.front(), request.text);
    return {};
  }

 private:
  strings words_;
  std::string commit_;
};

class add_decision_command final : public add_lesson_command {
 public:
  void declare(options& flags) override {
    declare_lesson(flags, "What was decided");
    flags.value("--context", record_.context, "Why");
    flags.value("--category", record_.category, "Such as general, architecture or policy");
    flags.value("--importance", record_.importance, "By default medium");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(record_.text, text());
    return save(here, facts::request_for(record_));
  }

 private:
  facts::decision_record record_;
};

class add_anti_command final : public add_lesson_command {
 public:
  void declare(options& flags) override {
    declare_lesson(flags, "What went wrong; put commands and code in backticks");
    flags.value("--rule", record_.rule, "What to do instead");
    flags.value("--severity", record_.severity,
                "By default medium; from high on it opens every session");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(record_.text, text());
    return save(here, facts::request_for(record_));
  }

 private:
  facts::anti_pattern record_;
};

cell level_cell(facts::level weight) {
  return {name(weight), weight >= facts::level::high ? style::yellow : style::plain};
}

class decisions_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--category", category_, "Only this category");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_episodes(here));
    GITMEM_TRY(const auto facts, facts::decisions(known.memory));
    std::vector<json> items;
    std::vector<row> rows;
    for (const auto& item : facts) {
      const decision_view decision{facts::decision_in(item), item};
      if (!category_.empty() && topic_name(category_) != decision.category)
        continue;
      items.push_back(encoded(decision));
      rows.push_back({{short_id(item.id), style::dim},
                      iso_date(item.created),
                      level_cell(decision.importance),
                      decision.category,
                      item.text});
    }
    if (category_.empty() || topic_name(category_) == episode_category)
      for (const auto& item : report::episodes_with_decisions(known.where))
        for (const auto& made : item.decisions) {
          items.push_back(encoded(episode_decision_view{made, item}));
          rows.push_back({{short_id(item.id), style::dim},
                          iso_date(item.started),
                          "",
                          episode_category,
                          report::line_of_decision(made)});
        }
    if (here.wants_json)
      here.out.print(json::array(items));
    else if (rows.empty())
      here.out.note("No decisions. 'gitmem add-decision' saves one, and dreams learn them.");
    else
      here.out.table({}, rows);
    return {};
  }

 private:
  std::string category_;
};

class anti_patterns_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_history(here));
    GITMEM_TRY(const auto facts, facts::anti_patterns(known.memory));
    std::vector<json> items;
    std::vector<row> rows;
    for (const auto& item : facts) {
      const auto mistake = facts::anti_pattern_in(item);
      const auto& [text, rule, severity] = mistake;
      items.push_back(encoded(anti_pattern_view{mistake, item}));
      rows.push_back(
          {{short_id(item.id), style::dim}, iso_date(item.created), level_cell(severity), text});
      if (!rule.empty())
        rows.push_back({"", "", "", {"rule: " + rule, style::green}});
    }
    if (here.wants_json)
      here.out.print(json::array(items));
    else if (rows.empty())
      here.out.note("No anti-patterns. 'gitmem add-anti' saves one, and so does a revert.");
    else
      here.out.table({}, rows);
    return {};
  }
};

}  // namespace

void add_lessons_commands(command_table& table) {
  table.add<add_decision_command>(
      {"add-decision", command_group::history, "Save a decision and its reason",
       "gitmem add-decision \"Keep prices in cents\" --context \"Floats lost money\""});
  table.add<decisions_command>({"decisions", command_group::history, "List the decisions",
                                "gitmem decisions --category architecture"});
  table.add<add_anti_command>(
      {"add-anti", command_group::history, "Save a mistake that is not to be repeated",
       "gitmem add-anti 'Running `git push --force` on main' --rule 'Open a pull request'"});
  table.add<anti_patterns_command>({"anti-patterns", command_group::history,
                                    "List the mistakes, and what was tried and undone",
                                    "gitmem anti-patterns"});
}

}  // namespace gitmem::cli
