#include "frontends/viewer/api.hpp"

#include <charconv>

#include "frontends/common/page_shapes.hpp"
#include "frontends/common/status_shapes.hpp"
#include "frontends/common/thin/recall_shapes.hpp"
#include "storage/codec/markdown.hpp"

namespace gitmem::viewer {
namespace {

struct summary {
  std::size_t waiting = 0;
  strings agents;
  bool for_agent = false;
};

struct project_list {
  std::string first;
  std::vector<project_line> projects;
};

struct pulse {
  std::string version;
  pipeline_state pipeline;
};

}  // namespace
}  // namespace gitmem::viewer

namespace gitmem::inline common {

GITMEM_SHAPE(viewer::project_line, slug, facts)
GITMEM_SHAPE(viewer::pipeline_lane, project, step, waiting, last_result, failed)
GITMEM_SHAPE(viewer::pipeline_state, has_daemon, steps, lanes)
GITMEM_SHAPE(viewer::outcome, message, undo, fact_id, failed)
GITMEM_SHAPE(storage::markdown_step, kind, text)
GITMEM_SHAPE(viewer::summary, waiting, agents, for_agent)
GITMEM_SHAPE(viewer::project_list, first, projects)
GITMEM_SHAPE(viewer::pulse, version, pipeline)

}  // namespace gitmem::inline common

namespace gitmem::viewer {
namespace {

using report::source;

constexpr std::size_t default_page = 50;
constexpr std::size_t largest_page = 1000;

/// A request's parameters. One that is missing or makes no sense has its default.
class question {
 public:
  explicit question(const parameters& given) : given_{given} {}

  std::string text(std::string_view key) const {
    const auto found = given_.find(key);
    return found == given_.end() ? "" : valid_utf8(found->second);
  }
  std::size_t number(std::string_view key, std::size_t otherwise = 0) const {
    const auto digits = text(key);
    std::from_chars(digits.data(), digits.data() + digits.size(), otherwise);
    return otherwise;
  }
  template <named_enum Enum>
  std::optional<Enum> one_of(std::string_view key) const {
    return from_name<Enum>(text(key));
  }
  timestamp since() const { return parse_time(text("since")).value_or(timestamp{}); }
  std::size_t limit() const { return std::min(number("limit", default_page), largest_page); }

 private:
  const parameters& given_;
};

template <class T>
result<json> as_json(const result<T>& value) {
  if (!value)
    return fail(value.error());
  return encoded(*value);
}

result<report::action> decode_action(const json& value) {
  const auto what = from_name<report::action_kind>(value["what"].text());
  if (!what)
    return fail(errc::invalid, "'{}' is no action", shorten(value["what"].text(), 40));
  return report::action{*what,
                        value["id"].text(),
                        value["seen"].text(),
                        value["text"].text(),
                        from_name<repo_kind>(value["repo"].text()).value_or(repo_kind::project),
                        value["title"].text(),
                        value["rival"].text(),
                        value["is_private"].boolean().value_or(false)};
}

report::fact_search search_in(const question& asked) {
  const auto least = std::min<std::size_t>(asked.number("strength"), strength::confirmed);
  return {.words = asked.text("q"),
          .filter = {asked.one_of<fact_scope>("scope"), asked.one_of<fact_kind>("kind"),
                     static_cast<int>(least), asked.text("agent")},
          .stale = asked.number("stale") > 0,
          .in_conflict = asked.number("conflict") > 0,
          .since = asked.since(),
          .counted_by = asked.one_of<report::metric_kind>("health"),
          .offset = asked.number("offset"),
          .limit = asked.limit()};
}

report::audit_query audit_in(const question& asked) {
  return {.of_uses = asked.text("of") == "uses",
          .words = asked.text("q"),
          .agent = asked.text("agent"),
          .moment = asked.text("moment"),
          .session = asked.text("session"),
          .since = asked.since(),
          .limit = asked.limit()};
}

report::turn_range turns_in(const question& asked) {
  return {
      .first = asked.number("first"),
      .count = asked.limit(),
      .whole = asked.text("whole").empty() ? std::nullopt : std::optional{asked.number("whole")}};
}

cue cue_in(const question& asked) {
  cue made{.when = asked.one_of<moment>("moment").value_or(moment::prompt),
           .client = asked.text("agent")};
  if (made.when == moment::before_tool || made.when == moment::failure) {
    made.tool = "Bash";
    made.command = asked.text("text");
    made.output = made.when == moment::failure ? asked.text("output") : "";
  } else if (made.when == moment::after_tool) {
    made.paths = {asked.text("text")};
  } else if (made.when != moment::session_start) {
    made.prompt = asked.text("text");
  }
  return made;
}

result<json> summary_of(const question& /*asked*/, const source& from) {
  GITMEM_TRY(const auto waiting, report::read_inbox(from));
  GITMEM_TRY(const auto stores, report::open_catalogs(from.where));
  strings agents;
  for (const auto& store : stores)
    for (const auto& agent : store.agents())
      add_once(agents, agent);
  std::ranges::sort(agents);
  return encoded(summary{waiting.total, agents, from.where.asked_by == origin::agent});
}

/// But for what the page only sends back, which a user's pattern might match by chance. Markdown
/// is taken apart afterwards, so that its signs cannot split a secret.
json redacted(const json& value, const redact::redactor& clean) {
  if (value.is_array())
    return json::array(value.items(), [&](const json& item) { return redacted(item, clean); });
  if (!value.is_object())
    return clean.within(value);
  auto members = value.entries();
  for (auto& [key, member] : members)
    if (key == "markdown")
      member = encoded(storage::steps_through(clean(member.text())));
    else if (!member.is_text() ||
             !contains({"id", "fact_id", "stored_id", "rival", "seen", "session", "from", "to"},
                       key))
      member = redacted(member, clean);
  return json::object(members);
}

/// Agents answer in Markdown. What a person typed, and what a tool printed, is shown as it is.
json with_markdown_replies(const json& value) {
  if (value.is_array())
    return json::array(value.items(), with_markdown_replies);
  if (!value.is_object())
    return value;
  auto members = value.entries();
  for (auto& [key, member] : members)
    member = with_markdown_replies(member);
  if (value["role"].text() == name(event_role::assistant))
    members.emplace_back("markdown", value["text"]);
  return json::object(members);
}

using project_reader = result<json> (*)(const question& asked, const source& from);

// clang-format off
const std::map<std::string_view, project_reader> project_readers{
    {"summary", summary_of},
    {"overview", [](auto&, auto& from) { return as_json(take_overview(from)); }},
    {"health", [](auto&, auto& from) {
       return as_json(report::assess_health(from.memory, from.where)); }},
    {"facts", [](auto& asked, auto& from) { return as_json(list_facts(search_in(asked), from)); }},
    {"fact", [](auto& asked, auto& from) {
       return as_json(show_fact(asked.text("id"), from)).map(with_markdown_replies); }},
    {"inbox", [](auto&, auto& from) { return as_json(read_inbox(from)); }},
    {"sessions", [](auto& asked, auto& from) {
       return as_json(list_sessions(asked.text("q"), asked.limit(), from)); }},
    {"session", [](auto& asked, auto& from) {
       return as_json(show_session(asked.text("id"), turns_in(asked), from))
           .map(with_markdown_replies); }},
    {"tasks", [](auto&, auto& from) { return as_json(list_tasks(from)); }},
    {"notes", [](auto& asked, auto& from) {
       return as_json(list_notes(asked.text("q"), asked.limit(), from)); }},
    {"note", [](auto& asked, auto& from) {
       return as_json(show_note(asked.text("id"), from).map([](report::note_card card) {
         return note_page{std::move(card)}; })); }},
    {"lessons", [](auto& asked, auto& from) { return as_json(list_lessons(asked.text("q"), from)); }},
    {"features", [](auto& asked, auto& from) {
       return as_json(report::list_features(asked.text("q"), from.where)); }},
    {"tombstones", [](auto& asked, auto& from) {
       return as_json(list_tombstones(asked.text("q"), from)); }},
    {"manifest", [](auto&, auto& from) { return as_json(read_manifest(from)); }},
    {"conventions", [](auto&, auto& from) { return as_json(read_conventions(from)); }},
    {"audit", [](auto& asked, auto& from) { return as_json(read_audit(audit_in(asked), from)); }},
    {"opening", [](auto&, auto& from) { return as_json(read_opening_block(from)); }},
    {"nodes", [](auto& asked, auto& from) { return as_json(find_nodes(asked.text("q"), from)); }},
    {"governance", [](auto&, auto& from) { return as_json(report::governance_audit(from.where)); }},
    {"dreams", [](auto& asked, auto& from) { return as_json(list_dreams(asked.limit(), from)); }},
    {"rehearsal", [](auto& asked, auto& from) {
       return as_json(report::rehearse(cue_in(asked), from.where)); }},
    {"graph", [](const question& asked, const source& from) {
       const auto kind = asked.one_of<report::node_kind>("kind").value_or(report::node_kind::project);
       return as_json(graph_around(kind, asked.text("id"), from)); }},
};
// clang-format on

}  // namespace

result<json> answer_read(std::string_view name, const parameters& given, const backend& at) {
  const question asked{given};
  const auto project = asked.text("project");
  if (name == "projects")
    return encoded(project_list{at.first_project(), at.projects()});
  if (name == "pulse")
    return encoded(pulse{at.version(project), at.pipeline()});
  const auto reader = project_readers.find(name);
  if (reader == project_readers.end())
    return fail(errc::not_found, "there is no such view");
  if (name == "features" || name == "graph")
    at.catch_up_history(project);
  else if (contains({"sessions", "lessons", "audit", "opening"}, name))
    at.catch_up_episodes(project);
  return at.read(project, [&](const source& from) {
    return reader->second(asked, from).map([&](const json& view) {
      return redacted(view, redactor_for(from));
    });
  });
}

result<json> answer_write(std::string_view name, const json& body, backend& at) {
  if (name == "undo")
    return as_json(at.undo(body["ticket"].count()));
  if (name != "act")
    return fail(errc::not_found, "there is no such write");
  std::vector<report::action> wanted;
  for (const auto& each : body["actions"].items()) {
    GITMEM_TRY(wanted.emplace_back(), decode_action(each));
  }
  return as_json(at.perform(body["project"].text(), wanted));
}

}  // namespace gitmem::viewer
