// The user's own coding agents as providers: each runs once, without tools, in an empty folder.

#include <algorithm>

#include <unistd.h>

#include "config/embedded.hpp"
#include "config/providers.hpp"
#include "config/system.hpp"
#include "messages/base/id.hpp"
#include "pipeline/providers/dialects.hpp"
#include "storage/codec/records.hpp"
#include "storage/os/files.hpp"
#include "storage/os/process.hpp"

namespace gitmem::providers {
namespace {

/// An agent that finds one of these takes itself for the child of another.
constexpr auto agent_shell_variables =
    names("CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX", "GEMINI_CLI", "OPENCODE",
          "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR");

/// This process may be a daemon that was started long ago, so the job's variables count.
environment environment_for(const workspace& where, const fs::path& folder) {
  environment env = where.env;
  for (char** entry = config::process_variables(); *entry != nullptr; ++entry) {
    const std::string_view pair = *entry;
    if (const auto equals = pair.find('=');
        equals != std::string_view::npos && !config::is_provider_variable(pair.substr(0, equals)))
      env.variables.emplace(pair.substr(0, equals), pair.substr(equals + 1));
  }
  for (const auto variable : agent_shell_variables)
    env.variables.erase(std::string{variable});
  env.variables["PWD"] = folder;
  return env;
}

/// One run of an agent, with the files that go when it has ended.
class agent_run {
 public:
  agent_run(const question& asked, const endpoint& target, const workspace& where)
      : asked_{asked},
        target_{target},
        folder_{where.home.state() / config::provider_folder},
        // Beside the folder, since Gemini CLI reads any file in it that a text names after `@`.
        scratch_{where.home.state() / "provider-files" / new_id()},
        env_{environment_for(where, folder_)} {}
  agent_run(const agent_run&) = delete;
  agent_run& operator=(const agent_run&) = delete;
  ~agent_run() {
    std::error_code ignored;
    fs::remove_all(scratch_, ignored);
  }

  const fs::path& folder() const { return folder_; }
  void set(const std::string& variable, std::string value) {
    env_.variables[variable] = std::move(value);
  }

  result<std::string> file_of(std::string_view name, std::string_view content) const {
    GITMEM_CHECK(storage::replace_file(scratch_ / name, content));
    return (scratch_ / name).string();
  }
  result<std::string> instructions_file() const {
    return file_of("instructions.md",
                   asked_.instructions.empty() ? "Answer briefly." : asked_.instructions);
  }

  result<storage::program_result> start(strings arguments, std::string input = {}) const {
    GITMEM_CHECK(storage::make_folders(folder_));
    arguments.insert(arguments.begin(), target_.address);
    return storage::run_program({std::move(arguments), folder_, env_, std::move(input),
                                 target_.timeout, asked_.is_cancelled});
  }

  result<storage::program_result> ask(strings arguments) const {
    if (!target_.model.empty())
      arguments.push_back("--model=" + target_.model);
    // A text that starts with a slash would be read as a command.
    return start(std::move(arguments), "Input:\n" + asked_.text);
  }

 private:
  const question& asked_;
  const endpoint& target_;
  fs::path folder_;
  fs::path scratch_;
  environment env_;
};

struct agent_reply {
  storage::program_result ran;
  std::string text;
  std::string model;
  usage used;
  std::string complaint;
};

result<agent_reply> ask_claude(agent_run& run) {
  GITMEM_TRY(const auto instructions, run.instructions_file());
  run.set("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");  // or `@path` in a text would send that file
  agent_reply reply;
  GITMEM_TRY(reply.ran, run.ask({"--print", "--output-format", "json", "--tools", "", "--safe-mode",
                                 "--strict-mcp-config", "--no-session-persistence",
                                 "--system-prompt-file", instructions}));
  const auto printed = json::parse_or_null(reply.ran.out);
  // With `verbose` in its settings it prints every message, and the result last.
  const auto outcome = printed.items().empty() ? printed : printed.items().back();
  (outcome["is_error"].boolean().value_or(false) ? reply.complaint : reply.text) =
      outcome["result"].text();
  for (const auto* counter :
       {"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"})
    reply.used.input_tokens += reported_count(outcome["usage"][counter]);
  reply.used.output_tokens = reported_count(outcome["usage"]["output_tokens"]);
  for (const auto& [model, counts] : outcome["modelUsage"].entries())
    reply.model = model;
  return reply;
}

/// Codex has no switch for the tools that its catalogue gives a model, but takes another catalogue.
json without_tools(const json& catalogue) {
  const json::members bare{{"apply_patch_tool_type", {}},
                           {"tool_mode", {}},
                           {"multi_agent_version", {}},
                           {"experimental_supported_tools", json::array()},
                           {"supports_search_tool", false}};
  return json::object({{"models", json::array(catalogue["models"].items(), [&](const json& model) {
                          auto fields = model.entries();
                          for (auto& [key, value] : fields)
                            if (const auto other =
                                    std::ranges::find(bare, key, &json::member::first);
                                other != bare.end())
                              value = other->second;
                          return json::object(fields);
                        })}});
}

result<json> codex_says(const agent_run& run, const strings& arguments) {
  GITMEM_TRY(const auto ran, run.start(arguments));
  if (auto printed = json::parse(ran.out); printed && ran.exit_code == 0)
    return printed;
  return fail(errc::io, "`codex {}` failed: {}", join(arguments, " "), remote_words(ran.err));
}

/// Its catalogue changes often, lists the newest first, and names the small models so.
std::string cheaper_model_in(const json& catalogue) {
  for (const auto& model : catalogue["models"].items())
    if (model["visibility"].text() == "list" &&
        (contains(model["slug"].text(), "-mini") || contains(model["slug"].text(), "-luna")))
      return model["slug"].text();
  return "";
}

result<strings> codex_settings(const agent_run& run) {
  GITMEM_TRY(const auto instructions, run.instructions_file());
  GITMEM_TRY(const auto catalogue, codex_says(run, {"debug", "models"}));
  GITMEM_TRY(const auto bare_catalogue,
             run.file_of("models.json", without_tools(catalogue).dump()));
  GITMEM_TRY(const auto servers, codex_says(run, {"mcp", "list", "--json"}));
  strings switched_off;
  for (const auto& server : servers.items())
    switched_off.push_back(server["name"].dump() + "={enabled=false}");
  // A JSON string is also one in TOML.
  strings settings{"model_instructions_file=" + json{instructions}.dump(),
                   "model_catalog_json=" + json{bare_catalogue}.dump(),
                   format("mcp_servers={{{}}}", join(switched_off, ","))};
  if (const auto model = cheaper_model_in(catalogue); !model.empty())
    settings.push_back("model=" + json{model}.dump());
  for (const auto line : config::embedded_lines("models/codex-settings.txt"))
    settings.emplace_back(line);
  return settings;
}

result<agent_reply> ask_codex(agent_run& run) {
  GITMEM_TRY(const auto settings, codex_settings(run));
  strings arguments{"exec",      "--json",   "--ephemeral", "--skip-git-repo-check",
                    "--sandbox", "read-only"};
  for (const auto& setting : settings)
    arguments.insert(arguments.end(), {"-c", setting});
  agent_reply reply;
  GITMEM_TRY(reply.ran, run.ask(std::move(arguments)));
  for (const auto& event : storage::parse_records(reply.ran.out)) {
    if (event["item"]["type"].text() == "agent_message")
      reply.text = event["item"]["text"].text();
    if (event["type"].text() == "turn.failed")
      reply.complaint = event["error"]["message"].text();
    reply.used += {.input_tokens = reported_count(event["usage"]["input_tokens"]),
                   .output_tokens = reported_count(event["usage"]["output_tokens"])};
  }
  return reply;
}

result<agent_reply> ask_gemini(agent_run& run) {
  GITMEM_TRY(auto instructions, run.instructions_file());
  run.set("GEMINI_SYSTEM_MD", std::move(instructions));
  // It reads a folder's settings before its flags, and only if it trusts the folder by then.
  run.set("GEMINI_CLI_TRUST_WORKSPACE", "true");
  GITMEM_CHECK(storage::replace_file(run.folder() / ".gemini/settings.json",
                                     config::embedded("models/gemini-settings.json")));
  agent_reply reply;
  GITMEM_TRY(reply.ran, run.ask({"--output-format=json", "--extensions=none",
                                 "--allowed-mcp-server-names=none"}));
  const auto outcome = json::parse_or_null(reply.ran.out);
  reply.text = outcome["response"].text();
  // An error is JSON too, on standard error after any warnings.
  const auto start = reply.ran.err.rfind("{\n  \"");
  const auto failure = start == std::string::npos
                           ? outcome
                           : json::parse(reply.ran.err.substr(start)).value_or(outcome);
  reply.complaint = failure["error"]["message"].text();
  for (const auto& [model, counts] : outcome["stats"]["models"].entries()) {
    reply.model = model;
    reply.used += {.input_tokens = reported_count(counts["tokens"]["prompt"]),
                   .output_tokens = reported_count(counts["tokens"]["candidates"]) +
                                    reported_count(counts["tokens"]["thoughts"])};
  }
  return reply;
}

result<agent_reply> ask_opencode(agent_run& run) {
  GITMEM_CHECK(run.instructions_file());
  GITMEM_TRY(auto settings,
             run.file_of("opencode.json", config::embedded("models/opencode-settings.json")));
  run.set("OPENCODE_CONFIG", std::move(settings));
  run.set("OPENCODE_DB", ":memory:");
  run.set("OPENCODE_DISABLE_CLAUDE_CODE", "1");
  run.set("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
  agent_reply reply;
  GITMEM_TRY(reply.ran,
             run.ask({"run", "--pure", "--format=json", "--agent=gitmem", "--title=gitmem"}));
  for (const auto& event : storage::parse_records(reply.ran.out)) {
    const auto tokens = event["part"]["tokens"];
    if (event["type"].text() == "text")
      reply.text += event["part"]["text"].text();
    if (event["type"].text() == "error")
      reply.complaint =
          format("{}: {}", event["error"]["name"].text(), event["error"]["data"]["message"].text());
    reply.used +=
        {.input_tokens = reported_count(tokens["input"]) + reported_count(tokens["cache"]["read"]) +
                         reported_count(tokens["cache"]["write"]),
         .output_tokens = reported_count(tokens["output"]) + reported_count(tokens["reasoning"])};
  }
  return reply;
}

result<agent_reply> ask_agent(config::provider who, agent_run& run) {
  switch (who) {
    case config::provider::claude_cli:
      return ask_claude(run);
    case config::provider::codex_cli:
      return ask_codex(run);
    case config::provider::gemini_cli:
      return ask_gemini(run);
    default:
      return ask_opencode(run);
  }
}

}  // namespace

attempt ask_program(const question& asked, const endpoint& target, const workspace& where,
                    answer& given) {
  constexpr std::size_t telling_end = 240;
  agent_run run{asked, target, where};
  auto reply = ask_agent(target.who, run);
  if (!reply && reply.error().code == errc::not_found)
    return {error{errc::refused, format("`{}` is not installed, or not on PATH", target.address)},
            usage{}};
  if (!reply)
    return {reply.error()};
  const bool has_failed =
      reply->ran.exit_code != 0 || !reply->complaint.empty() || trim(reply->text).empty();
  // Agents retry by themselves, so their failure is final.
  if (has_failed)
    return {error{errc::io, format("it gave no answer (exit code {}): {}", reply->ran.exit_code,
                                   remote_words(reply->complaint.empty()
                                                    ? tail_bytes(reply->ran.err, telling_end)
                                                    : reply->complaint))},
            reply->used};
  given.text = std::move(reply->text);
  given.model = std::move(reply->model);
  return {.used = reply->used.tokens() > 0 ? std::optional{reply->used} : std::nullopt};
}

}  // namespace gitmem::providers
