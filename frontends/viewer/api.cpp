#include "frontends/viewer/api.hpp"

#include <charconv>

#include "frontends/viewer/encoding.hpp"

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

report::fact_search search_in(const question& asked) {
  const auto least = std::min<std::size_t>(asked.number("strength"), strength::confirmed);
  return {.words = asked.text("q"),
          .filter = {asked.one_of<fact_scope>("scope"), asked.one_of<fact_kind>("kind"),
                     static_cast<int>(least), asked.text("agent")},
          .stale = asked.number("stale") > 0,
          .in_conflict = asked.number("conflict") > 0,
          .offset = asked.number("offset"),
          .limit = asked.limit()};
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
  return json::object({{"waiting", waiting.total},
                       {"agents", agents},
                       {"for_agent", from.where.asked_by == origin::agent}});
}

/// But for what the page only sends back, which a user's pattern might match by chance.
json redacted(const json& value, const redact::redactor& clean) {
  if (value.is_array())
    return json::array(value.items(), [&](const json& item) { return redacted(item, clean); });
  if (!value.is_object())
    return clean.within(value);
  auto members = value.entries();
  for (auto& [key, member] : members)
    if (!member.is_text() || !contains({"id", "seen", "session", "from", "to"}, key))
      member = redacted(member, clean);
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
    {"fact", [](auto& asked, auto& from) { return as_json(show_fact(asked.text("id"), from)); }},
    {"inbox", [](auto&, auto& from) { return as_json(read_inbox(from)); }},
    {"sessions", [](auto& asked, auto& from) {
       return as_json(list_sessions(asked.text("q"), asked.limit(), from)); }},
    {"session", [](auto& asked, auto& from) {
       return as_json(show_session(asked.text("id"), {asked.number("first"), asked.limit()}, from)); }},
    {"tasks", [](auto&, auto& from) { return as_json(list_tasks(from)); }},
    {"notes", [](auto& asked, auto& from) {
       return as_json(list_notes(asked.text("q"), asked.limit(), from)); }},
    {"lessons", [](auto&, auto& from) { return as_json(list_lessons(from)); }},
    {"features", [](auto&, auto& from) { return as_json(report::list_features(from.where)); }},
    {"tombstones", [](auto&, auto& from) { return as_json(list_tombstones(from)); }},
    {"manifest", [](auto&, auto& from) { return as_json(read_manifest(from)); }},
    {"conventions", [](auto&, auto& from) { return as_json(read_conventions(from)); }},
    {"injections", [](auto& asked, auto& from) {
       return as_json(injection_audit(asked.limit(), from)); }},
    {"governance", [](auto&, auto& from) { return as_json(report::governance_audit(from.where)); }},
    {"dreams", [](auto& asked, auto& from) { return as_json(list_dreams(asked.limit(), from)); }},
    {"rehearsal", [](auto& asked, auto& from) {
       return as_json(recall::rehearse_cue(cue_in(asked), from.where)); }},
    {"graph", [](const question& asked, const source& from) {
       const auto kind = asked.one_of<report::node_kind>("kind").value_or(report::node_kind::project);
       return as_json(graph_around(kind, asked.text("id"), from)); }},
};
// clang-format on

}  // namespace

result<json> answer_read(std::string_view name, const parameters& given, const desk& at) {
  const question asked{given};
  const auto project = asked.text("project");
  if (name == "projects")
    return json::object({{"first", at.first_project()}, {"projects", encoded(at.projects())}});
  if (name == "pulse")
    return json::object({{"version", at.version(project)}, {"pipeline", encoded(at.pipeline())}});
  const auto reader = project_readers.find(name);
  if (reader == project_readers.end())
    return fail(errc::not_found, "there is no such view");
  if (name == "features" || name == "graph")
    at.catch_up_history(project);
  return at.read(project, [&](const source& from) {
    return reader->second(asked, from).map([&](const json& view) {
      return redacted(view, redactor_for(from));
    });
  });
}

result<json> answer_write(std::string_view name, const json& body, desk& at) {
  if (name == "undo")
    return as_json(at.undo(body["ticket"].count()));
  if (name != "act")
    return fail(errc::not_found, "there is no such write");
  GITMEM_TRY(const auto wanted, decode_action(body["action"]));
  return as_json(at.perform(body["project"].text(), wanted));
}

}  // namespace gitmem::viewer
