#include "pipeline/capture/recorder.hpp"

#include <algorithm>

#include "config/embedded.hpp"
#include "config/json.hpp"
#include "messages/model/episode.hpp"
#include "pipeline/capture/reader.hpp"
#include "pipeline/capture/tool_calls.hpp"
#include "pipeline/capture/typed_text.hpp"

namespace gitmem::capture {
namespace {

/// Stands for the tool of an open call that is a script.
constexpr std::string_view script_tool = "(script)";

bool is_ignored(agent tool, std::string_view type) {
  static const auto ignored = [] {
    std::multimap<agent, std::string_view> types;
    for (const auto line : config::embedded_lines("capture/ignored_records.txt")) {
      const auto words = split(line);
      for (std::size_t n = 1; n < words.size(); ++n)
        types.emplace(from_name<agent>(words[0]).value(), words[n]);
    }
    return types;
  }();
  const auto [first, last] = ignored.equal_range(tool);
  return std::any_of(first, last, [&](const auto& entry) {
    const auto known = entry.second;
    return known.ends_with('*') ? type.starts_with(trim(known, "*")) : type == known;
  });
}

std::string take(std::map<std::string, std::string, std::less<>>& entries, std::string_view key) {
  const auto found = entries.find(key);
  return found == entries.end() ? "" : std::move(entries.extract(found).mapped());
}

}  // namespace

recorder::recorder(const transcript& source, reading_state& state, event_redactor& scrub,
                   std::function<void(event)> sink)
    : tool_{source.tool},
      cwd_{source.cwd},
      is_subagent_{!source.parent_id.empty()},
      sidechain_{is_subagent_},
      time_{source.started.value_or(source.modified)},
      state_{state},
      scrub_{scrub},
      sink_{std::move(sink)},
      template_folders_{source.template_folders} {}

void recorder::at(std::optional<timestamp> time) {
  time_ = time.value_or(time_);
}

void recorder::in_sidechain(bool inside) {
  sidechain_ = inside || is_subagent_;
}

void recorder::count(const event& item) {
  auto& held = state_.held;
  if (item.role == event_role::user)
    ++held.prompts;
  else if (item.role == event_role::assistant)
    ++held.replies;
  else if (!item.command.empty())
    ++held.commands;
  else if (item.role == event_role::tool_use &&
           (item.action == tool_action::other || item.action == tool_action::shell))
    ++held.unknown_calls;
}

void recorder::emit(event item) {
  item.time = time_;
  item.sidechain = sidechain_;
  withhold_own_output(item, state_.at_memory);
  if (scrub_.redacts())
    withhold_credentials(item, state_.at_credentials, state_.withheld);
  item = scrub_.scrub(std::move(item));
  if (item.content.empty() && item.role != event_role::tool_use &&
      item.role != event_role::tool_result)
    return;
  if (!sidechain_)
    count(item);
  sink_(std::move(item));
}

const prompt_templates& recorder::templates() {
  return templates_ ? *templates_ : templates_.emplace(template_folders_);
}

bool recorder::is_template(std::string_view text) {
  return templates().arguments_in(text).has_value();
}

void recorder::user(std::string_view text) {
  if (trim(text).empty())
    return;
  if (const auto accepted = plan_in(text))
    return plan(*accepted);
  emit({.role = sidechain_ ? event_role::assistant : event_role::user,
        .content = typed_words(templates().arguments_in(trim(text)).value_or(std::string{text}))});
}

void recorder::plan(std::string_view text) {
  if (!sidechain_)
    emit({.role = event_role::tool_result,
          .content = std::string{text},
          .tool = std::string{accepted_plan}});
}

void recorder::attached_text(std::string_view text) {
  emit({.role = event_role::tool_result, .content = std::string{text}});
}

void recorder::typed_command(std::string_view id, std::string_view command) {
  call({.content = std::string{command},
        .tool = "user_shell",
        .action = tool_action::shell,
        .command = std::string{command},
        .call_id = std::string{id}});
}

void recorder::assistant(std::string_view text) {
  emit({.role = event_role::assistant, .content = std::string{text}});
}

void recorder::call(std::string_view id, std::string_view tool, node input) {
  auto described = describe_call(tool, input);
  described.call_id = id;
  if (const auto folder =
          path_of_url(input.first_of({"workdir", "cwd", "dir_path", "directory"}).text()).string();
      described.action == tool_action::shell && !folder.empty() && folder != cwd_)
    described.foreign.emplace_back("cwd", json{folder}.dump());
  call(std::move(described));
}

void recorder::call(event described) {
  if (!described.call_id.empty())
    state_.open_calls[described.call_id] = described.tool;
  described.role = event_role::tool_use;
  emit(std::move(described));
}

void recorder::script(std::string_view id) {
  state_.open_calls[std::string{id}] = script_tool;
  ++state_.held.unknown_calls;
}

void recorder::wait(std::string_view id, std::string_view command_number) {
  state_.waiting[std::string{id}] = command_number;
}

void recorder::result(std::string_view id, outcome ended) {
  auto started_by = take(state_.running, take(state_.waiting, id));
  if (started_by.empty())
    started_by = id;
  if (take(state_.open_calls, id) == script_tool)
    return;
  if (state_.at_memory.contains(started_by))
    ended.output.clear();
  if (!ended.still_running.empty()) {
    state_.running[ended.still_running] = started_by;
    if (trim(ended.output).empty())
      return;
    const auto shown = state_.at_credentials.find(started_by);
    started_by += "-running";  // Only how it ends is the call's result.
    if (shown != state_.at_credentials.end())
      state_.at_credentials.emplace(started_by, shown->second);
  }
  emit({.role = event_role::tool_result,
        .content = without_reminders(std::move(ended.output)),
        .call_id = std::move(started_by),
        .exit_code = ended.exit_code,
        .failed = ended.failed || ended.exit_code.value_or(0) != 0});
}

std::string recorder::media_of(node block) {
  const auto inner = block.first_of({"source", "inlineData"});
  const auto holder = inner.is_object() ? inner : block;
  if (const auto type = holder.first_of({"media_type", "mediaType", "mimeType"}).text();
      !type.empty() && holder["data"].is_text() && holder["type"].text() != "text")
    return scrub_.media(type, holder["data"].text());
  // The redactor moves a data URL to the blob store, wherever in a text it stands.
  const auto url = block.first_of({"image_url", "url"}).text();
  return url.starts_with("data:") ? std::string{url} : "";
}

void recorder::attachment(node block) {
  if (const auto words = media_of(block); !words.empty())
    attached_text(words);
  else if (const auto type = block["type"].text(); !type.empty())
    skip(type);
}

std::string recorder::text_of(node content) {
  std::string text{content.text()};
  for (const auto& block : content.items()) {
    const auto words = block.is_text() ? block : block["text"];
    text.append(text.empty() ? "" : "\n").append(words ? words.text() : media_of(block));
  }
  return text;
}

std::string recorder::tool_of(std::string_view id) const {
  const auto found = state_.open_calls.find(id);
  return found == state_.open_calls.end() ? "" : found->second;
}

void recorder::skip(std::string_view type) {
  constexpr std::size_t most_types = 50;
  constexpr std::size_t longest_type = 60;
  if (type.empty())
    ++state_.skipped["unreadable"];
  else if (!is_ignored(tool_, type)) {
    const auto known_as = shorten(one_line(scrub_.text(type)), longest_type);
    const bool fits = state_.skipped.size() < most_types || state_.skipped.contains(known_as);
    ++state_.skipped[fits ? known_as : "other"];
  }
}

}  // namespace gitmem::capture
