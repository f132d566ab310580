#include "frontends/cli/thin/search.hpp"

#include <cmath>

#include "frontends/common/thin/recall_shapes.hpp"
#include "frontends/invocation/every_project.hpp"
#include "frontends/invocation/hybrid.hpp"
#include "messages/base/id.hpp"
#include "pipeline/text/periods.hpp"
#include "storage/state/stats_log.hpp"

namespace gitmem::cli {
namespace {

std::string percent(const recall::hit& found) {
  return format("{:3.0f}%", 100 * found.relevance);
}

void show_marked(const output& out, row line, const recall::snippet& excerpt,
                 const std::string& ending = "") {
  for (const auto& [text, matches] : excerpt.pieces)
    line.emplace_back(text, matches ? style::yellow : style::plain);
  line.emplace_back(ending, style::dim);
  out.cells(line, "");
}

/// `owner` stands before the text, and is empty unless several projects were searched.
void show(const output& out, const recall::entry_hit& found, const std::string& owner) {
  const auto* stale = found.stale ? "[stale] " : "";
  if (out.is_terminal()) {
    const auto verified = last_verified(found);
    show_marked(out,
                {{format("{} {} ", one_line(short_id(found.id)), percent(found)), style::dim},
                 {format("[{}] ", one_line(found.topic)), style::cyan},
                 {owner, style::green},
                 {stale, style::red}},
                found.excerpt, verified ? format(" (verified {})", iso_date(*verified)) : "");
    return;
  }
  const bool is_fact = std::holds_alternative<fact>(found.item);
  out.line(one_line(format("{} [{}] {}{}{}", found.id, found.topic, owner, stale,
                           is_fact ? found.text : found.excerpt.text())));
}

void show(const output& out, const recall::turn_hit& found, const std::string& owner) {
  if (!out.is_terminal()) {
    out.line(one_line(format("{} [{}] (score={:.2f}) {}{}", found.session, name(found.role),
                             found.score, owner, found.excerpt.text())));
    return;
  }
  out.cells({{owner + one_line(found.session), style::cyan},
             {format("event {}, {}, {}", found.event, name(found.role), trim(percent(found))),
              style::dim}});
  show_marked(out, {"  "}, found.excerpt);
}

class search_command final : public command {
 public:
  explicit search_command(session_searches searches) : searches_{std::move(searches)} {}

  void declare(options& flags) override {
    flags.value("QUERY", words_, "Plain words; put a phrase in double quotes").required();
    const auto raw = flags.flag("--raw,--all", raw_, "Search the turns of captured sessions");
    const auto sessions = flags.flag("--sessions", sessions_, "Find whole sessions").excludes(raw);
    flags.flag("--all-projects", all_projects_, "Search every project that is not sealed");
    flags.value("--limit", request_.limit, "The most results to show (10)");
    flags.value("--kind", request_.kind, "Only facts of this kind")
        .excludes(raw)
        .excludes(sessions);
    flags
        .value("--scope", scope_,
               "Only facts of this scope, such as project, user, private or file")
        .excludes(raw)
        .excludes(sessions);
    flags.value("--agent,--tool", request_.agent, "Only what came from this agent");
    flags.value("--since", since_, "Only from this date on");
    flags.value("--until", until_, "Only up to and including this date");
  }

  result<void> run(context& here) override {
    GITMEM_CHECK(complete_request());
    if (all_projects_) {
      GITMEM_TRY(request_.projects, catch_up_every_project(here));
    }
    const auto kind = raw_ || sessions_ ? embedded_kind::turns : embedded_kind::entries;
    GITMEM_TRY(const auto shortfall, add_meaning(request_, {kind}, here));
    if (!shortfall.empty())
      here.out.note(shortfall);
    if (raw_ || sessions_)
      return answer(here, raw_ ? searches_.of_turns : searches_.of_sessions);
    return answer(here, recall::search_entries);
  }

 private:
  result<void> complete_request() {
    request_.text = join(words_, " ");
    GITMEM_TRY(const auto since, text::read_period("--since", since_, now()));
    GITMEM_TRY(const auto until, text::read_period("--until", until_, now()));
    if (since)
      request_.since = since->from;
    if (until)
      request_.before = until->until;
    if (scope_.empty())
      return {};
    request_.scope =
        from_name<fact_scope>(lower(scope_) == "private" ? "project_private" : lower(scope_));
    if (!request_.scope || request_.scope == fact_scope::project_secret)
      return fail(errc::usage,
                  "--scope is '{}'; use project, user, private, tool, machine, folder or file",
                  one_line(scope_));
    return {};
  }

  result<void> answer(context& here, const auto& search) const {
    GITMEM_TRY(const auto hits, here.read_with([&](const workspace& where) {
      auto found = search(request_, where);
      if (found)
        storage::count_search(found->size(), where);
      return found;
    }));
    if (here.wants_json) {
      here.out.print(encoded(hits));
      return {};
    }
    for (const auto& found : hits)
      show(here.out, found,
           all_projects_ ? format("({}) ", found.project.empty() ? "user" : found.project) : "");
    if (hits.empty() && here.out.is_terminal())
      here.out.note(raw_ || sessions_ ? "Nothing matches."
                    : all_projects_   ? "No fact matches; --raw searches the sessions."
                                      : "No fact matches; --raw searches the sessions, and "
                                        "--all-projects the other projects.");
    return {};
  }

  session_searches searches_;
  recall::search_request request_;
  strings words_;
  bool all_projects_ = false;
  bool raw_ = false;
  bool sessions_ = false;
  std::string scope_;
  std::string since_;
  std::string until_;
};

}  // namespace

void add_search_command(command_table& table, const session_searches& searches) {
  table.add<search_command>({"search", command_group::daily, "Find facts, notes, turns or sessions",
                             "gitmem search database port"},
                            searches);
}

}  // namespace gitmem::cli
