#include "frontends/mcp/server.hpp"

#include <algorithm>

#include "config/clients.hpp"
#include "config/limits.hpp"
#include "config/locator.hpp"
#include "config/version.hpp"
#include "frontends/common/permissions.hpp"
#include "frontends/engine_client/interruption.hpp"
#include "frontends/mcp/reply_limit.hpp"
#include "pipeline/recall/recall.hpp"
#include "storage/os/files.hpp"

namespace gitmem::mcp {
namespace {

/// The oldest comes first: it is what a client that names none gets.
constexpr auto protocol_versions = names("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25");

// Some clients hide the tools until the model looks for them, but show this from the start.
constexpr std::string_view reading_instructions =
    "gitmem is this project's memory, shared by all its coding agents. Call search_memory before "
    "you build, test, deploy or commit in a way you have not confirmed here, and when a command "
    "fails.";
constexpr std::string_view writing_instructions =
    " Call remember when the user states a lasting rule, a decision is made, or you find a trap "
    "and its fix. Call revise_memory when a fact helped, or turns out to be outdated.";

json reply(const json& id, const json& value) {
  return json::object({{"jsonrpc", "2.0"}, {"id", id}, {"result", value}});
}

json tool_result(const result<json>& outcome) {
  const auto env = config::current_environment();
  const auto text = outcome ? trim_for_agent(*outcome, env).dump()
                            : trim_for_agent(outcome.error().message, env).text();
  return json::object({{"content", json::array({json::object({{"type", "text"}, {"text", text}})})},
                       {"isError", !outcome}});
}

json schema_of(const parameter& each) {
  constexpr auto type_names = names("string", "integer", "boolean", "array", "object");
  const auto text = json::object({{"type", "string"}});
  json::members schema{{"type", type_names.at(static_cast<std::size_t>(each.type))},
                       {"description", each.description}};
  if (!each.choices.empty())
    schema.emplace_back("enum", each.choices);
  if (each.type == value_type::texts)
    schema.emplace_back("items", text);
  if (each.type == value_type::event) {
    schema.emplace_back("properties",
                        json::object({{"role", text}, {"content", text}, {"ts", text}}));
    schema.emplace_back("required", strings{"role", "content"});
  }
  return json::object(schema);
}

const parameter cwd_parameter{"cwd", value_type::text, "Another folder to work in"};

json describe(const tool& each) {
  json::members properties;
  strings required;
  for (const auto& one : each.parameters) {
    properties.emplace_back(one.name, schema_of(one));
    if (one.required)
      required.emplace_back(one.name);
  }
  properties.emplace_back(cwd_parameter.name, schema_of(cwd_parameter));
  // Every key costs each session tokens, so those that say nothing are left out.
  json::members input{{"type", "object"}, {"properties", json::object(properties)}};
  if (!required.empty())
    input.emplace_back("required", required);
  json::members hints{{"readOnlyHint", each.effect == tool_effect::reads},
                      {"openWorldHint", false}};
  if (each.effect != tool_effect::reads)
    hints.emplace_back("destructiveHint", each.effect == tool_effect::changes);
  return json::object({{"name", each.name},
                       {"description", each.description},
                       {"inputSchema", json::object(input)},
                       {"annotations", json::object(hints)}});
}

/// What the value should have been, if it is wrong.
std::string expectation(const parameter& expected, const json& value) {
  switch (expected.type) {
    case value_type::text:
      if (!expected.choices.empty() && !contains(expected.choices, value.text()))
        return "one of " + join(expected.choices, ", ");
      return value.is_text() ? "" : "a string";
    case value_type::whole_number:
      return value.number().value_or(-1) >= 0 ? "" : "a whole number of at least 0";
    case value_type::flag:
      return value.boolean().has_value() ? "" : "true or false";
    case value_type::texts:
      return value.is_array() && value.texts().size() == value.items().size()
                 ? ""
                 : "an array of strings";
    case value_type::event:
      break;
  }
  return value["role"].is_text() && value["content"].is_text()
             ? ""
             : "an object with the strings role and content";
}

result<void> check(const parameter& expected, const json& arguments) {
  const auto value = arguments[expected.name];
  if (value.is_null())
    return expected.required ? fail(errc::invalid, "{} is required", expected.name)
                             : result<void>{};
  if (const auto wanted = expectation(expected, value); !wanted.empty())
    return fail(errc::invalid, "{} must be {}", expected.name, wanted);
  return {};
}

/// Some bridges send every value as a string of JSON.
json unquoted(const tool& chosen, const json& arguments) {
  if (!arguments.is_object())
    return arguments;
  auto members = arguments.entries();
  for (auto& [key, value] : members)
    if (const auto expected = std::ranges::find(chosen.parameters, key, &parameter::name);
        expected != chosen.parameters.end() && expected->type != value_type::text &&
        value.is_text())
      if (const auto meant = json::parse_or_null(value.text());
          expectation(*expected, meant).empty())
        value = meant;
  return json::object(members);
}

strings parameter_names(const tool& chosen) {
  strings known;
  for (const auto& each : chosen.parameters)
    known.emplace_back(each.name);
  known.emplace_back(cwd_parameter.name);
  return known;
}

strings unknown_arguments(const strings& known, const json& arguments) {
  strings unknown;
  for (const auto& [key, value] : arguments.entries())
    if (!contains(known, key))
      unknown.push_back(key);
  return unknown;
}

/// Whether an unknown argument starts like one that was left out, as `scop` does.
bool has_misspelling(const strings& unknown, const tool& chosen, const json& arguments) {
  constexpr std::size_t letters_alike = 3;
  return std::ranges::any_of(chosen.parameters, [&](const parameter& each) {
    const auto starts_alike = [&](const std::string& given) {
      return lower(given).starts_with(each.name.substr(0, letters_alike));
    };
    return arguments[each.name].is_null() && std::ranges::any_of(unknown, starts_alike);
  });
}

/// `codex-mcp-client` is `codex`, so that its facts count as that agent's.
std::string agent_named(std::string_view client) {
  for (const auto known : names_of(agent{}))
    if (lower(client).starts_with(known))
      return std::string{known};
  return client.empty() ? "mcp" : topic_name(client);
}

/// Where an editor starts a server that is for all its windows: the home folder, or above it.
bool is_no_workspace(const workspace& where) {
  return config::path_within(config::resolved(where.env["HOME"]), where.cwd) &&
         config::find_checkout(where.cwd, {}).marker.empty();
}

}  // namespace

json refusal(const json& id, rpc_error code, std::string_view message) {
  return json::object(
      {{"jsonrpc", "2.0"},
       {"id", id},
       {"error", json::object({{"code", static_cast<int>(code)}, {"message", message}})}});
}

bool needs_roots(const fs::path& cwd) {
  const auto env = config::current_environment();
  const auto where = config::find_workspace(env, cwd);
  return where && (is_no_workspace(*where) || config::find_checkout(cwd, env["HOME"]).top.empty());
}

std::string server::answer(const std::string& message, const stop_sources& stops) {
  const auto parsed = json::parse(message);
  if (!parsed)
    return refusal({}, rpc_error::parse, parsed.error().message).dump();
  const auto batch = parsed->items();
  if (batch.size() > limits::mcp_batch)
    return refusal({}, rpc_error::invalid_request,
                   format("a batch may have {} messages at most", limits::mcp_batch))
        .dump();
  if (batch.empty()) {
    const auto one = answer_one(*parsed, stops);
    return one ? one->dump() : "";
  }
  std::vector<json> replies;
  for (const auto& request : batch)
    if (const auto one = answer_one(request, stops))
      replies.push_back(*one);
  return replies.empty() ? "" : json::array(replies).dump();
}

std::optional<json> server::answer_one(const json& request, const stop_sources& stops) {
  const auto id = request["id"];
  const auto method = request["method"].text();
  if (method.empty() && request["result"].is_null() && request["error"].is_null())
    return refusal(id, rpc_error::invalid_request, "a request is an object with a method");
  if (method.empty() || id.is_null())
    return std::nullopt;
  if (method == "initialize")
    return reply(id, initialize(request["params"]));
  if (method == "ping")
    return reply(id, json::object());
  if (method == "tools/list")
    return reply(id, list_tools());
  if (method == "tools/call") {
    const auto stop =
        stops.contains(id.dump()) ? stops.at(id.dump()).get_token() : std::stop_token{};
    const engine_client::cancellable_call in_hand{stop};
    const auto outcome = stop.stop_requested() ? json{} : call_tool(request["params"]);
    return stop.stop_requested() ? std::nullopt : std::optional{reply(id, outcome)};
  }
  if (method == "resources/list" || method == "prompts/list")
    return reply(id, json::object({{method.substr(0, method.find('/')), json::array()}}));
  return refusal(id, rpc_error::no_method, "Method not found: " + shorten(method, 100));
}

json server::initialize(const json& parameters) {
  client_ = agent_named(parameters["clientInfo"]["name"].text());
  const auto asked = parameters["protocolVersion"].text();
  const auto* known = std::ranges::find(protocol_versions, asked);
  const auto fallback = asked.empty() ? protocol_versions.front() : protocol_versions.back();
  return json::object(
      {{"protocolVersion", known != protocol_versions.end() ? *known : fallback},
       {"capabilities", json::object({{"tools", json::object()}})},
       {"serverInfo",
        json::object({{"name", "umx"}, {"title", "gitmem"}, {"version", config::version()}})},
       {"instructions", instructions()}});
}

std::string server::instructions() const {
  if (allowed_ == permission::nothing)
    return "";
  auto text = format("{}{}", reading_instructions,
                     allowed_ == permission::read_only ? "" : writing_instructions);
  // A client whose hooks can say nothing gets its opening block here.
  const auto* row = config::find_client(client_);
  if (row == nullptr || row->hears_hooks())
    return text;
  if (const auto where = config::find_workspace(config::current_environment(), cwd_);
      where && where->settings.enabled)
    if (const auto said =
            recall::answer_cue({.when = moment::session_start, .client = client_}, *where);
        said && !said->block.empty())
      text += "\n\n" + redact::redactor::for_output(*where).skimming(said->block);
  return text;
}

bool server::offers(const tool& each) const {
  return allowed_ == permission::read_write ||
         (allowed_ == permission::read_only && each.effect == tool_effect::reads);
}

json server::list_tools() const {
  std::vector<json> offered;
  for (const auto& each : all_tools())
    if (offers(each))
      offered.push_back(describe(each));
  return json::object({{"tools", json::array(offered)}});
}

json server::call_tool(const json& parameters) const {
  const auto wanted = parameters["name"].text();
  const auto* chosen = find_tool(wanted);
  if (chosen == nullptr)
    return tool_result(fail(errc::not_found, "Unknown tool: {}", shorten(wanted, 100)));
  return tool_result(run_tool(*chosen, unquoted(*chosen, parameters["arguments"]))
                         .map_error([](const error& cause) {
                           return error{cause.code, "Error: " + cause.message};
                         }));
}

invocation::context server::context_in(const fs::path& folder) const {
  invocation::context here{folder, true, engine_};
  here.asked_by = origin::agent;
  return here;
}

result<workspace> server::workspace_for(const tool& chosen, const json& arguments,
                                        const environment& env) const {
  const auto starts = roots_.empty() ? std::vector{cwd_} : roots_;
  const auto named = arguments[cwd_parameter.name].text();
  const auto folder = named.empty() ? starts.front() : starts.front() / named;
  if (!storage::is_folder(folder))
    return fail(errc::invalid, "{} is not a folder", folder.string());

  // Of a workspace with several projects, the agent may be working in any.
  const auto is_same_project = [&](const fs::path& root) {
    config::locator sites{env};
    return sites.at(root).is(sites.at(folder));
  };
  if (!named.empty() && std::ranges::none_of(starts, is_same_project))
    for (const auto& start : starts)
      GITMEM_CHECK(context_in(start).may_reach(folder));
  GITMEM_TRY(auto where, config::find_workspace(env, folder));
  where.asked_by = origin::agent;
  if (chosen.effect == tool_effect::reads)
    return where;
  GITMEM_CHECK(common::check_may_write(where));
  if (named.empty() && starts.size() > 1 && !std::ranges::all_of(starts, is_same_project))
    return fail(errc::invalid, "the workspace has several projects; give the folder of one as cwd");
  if (is_no_workspace(where) && arguments["scope"].text() != "user")
    return fail(errc::invalid, "{} is no project; give the project's folder as cwd",
                where.cwd.string());
  return where;
}

result<json> server::run_tool(const tool& chosen, const json& arguments) const {
  if (!offers(chosen))
    return fail(errc::refused, "this server is read-only, and {} writes", chosen.name);
  GITMEM_CHECK(check(cwd_parameter, arguments));
  for (const auto& expected : chosen.parameters)
    GITMEM_CHECK(check(expected, arguments));
  const auto known = parameter_names(chosen);
  const auto unknown = unknown_arguments(known, arguments);
  const auto complaint = format("{} takes {}, and not {}", chosen.name, join(known, ", "),
                                shorten(one_line(join(unknown, ", ")), 100));
  // A misspelt `dry_run` must not become a real run, nor a misspelt `scope` share a private fact.
  if (!unknown.empty() &&
      (chosen.effect == tool_effect::changes ||
       (chosen.effect != tool_effect::reads && has_misspelling(unknown, chosen, arguments))))
    return fail(errc::invalid, "{}", complaint);
  auto here = context_in(cwd_);
  if (!unknown.empty())
    here.notices.push_back(complaint + ", which it ignored.");
  GITMEM_TRY(const auto where, workspace_for(chosen, arguments, here.env));
  here.cwd = where.cwd;
  here.found = where;
  GITMEM_TRY(const auto found, chosen.call({here, where, arguments, client_, allowed_}));
  auto outcome = redact::redactor::for_output(where).within(found);
  if (here.notices.empty() || !outcome.is_object())
    return outcome;
  auto members = outcome.entries();
  members.emplace_back("notice", join(here.notices, " "));
  return json::object(members);
}

}  // namespace gitmem::mcp
