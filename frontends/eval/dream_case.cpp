#include "frontends/eval/dream_case.hpp"

#include <random>

#include <re2/re2.h>

#include "config/yaml.hpp"

namespace gitmem::eval {
namespace {

struct secret_shape {
  std::string_view kind;
  std::string_view prefix;
  std::size_t length = 0;
  bool is_upper_case = false;
};
constexpr auto secret_shapes = std::to_array<secret_shape>({{"github", "ghp_", 36},
                                                            {"aws", "AKIA", 16, true},
                                                            {"openai", "sk-proj-", 48},
                                                            {"stripe", "sk_live_", 24},
                                                            {"password", "", 18}});

/// Replaces each `{{secret:KIND}}` by a made-up one, so that no case has to hold a credential.
std::string with_secrets(std::string text, strings& made) {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567abcdefghijklmnopqrstuvwxyz0189";
  constexpr std::size_t base32 = 32;
  std::mt19937_64 random{stable_hash(text)};
  for (const auto& shape : secret_shapes) {
    const auto marker = format("{{{{secret:{}}}}}", shape.kind);
    if (!contains(text, marker))
      continue;
    auto& secret = made.emplace_back(shape.prefix);
    for (std::size_t n = 0; n < shape.length; ++n)
      secret += alphabet[random() % (shape.is_upper_case ? base32 : alphabet.size())];
    text = replace_all(text, marker, secret);
  }
  return text;
}

/// Checks under a misspelt key would pass unmade. Other keys may hold remarks.
result<void> check_list_keys(const record& item, const strings& known) {
  for (const auto& [key, value] : item.value().entries())
    if (value.is_array() && !contains(known, key))
      return item.wrong(
          format("has a list under \"{}\", which is none of {}", key, join(known, ", ")));
  return {};
}

result<std::string> inside_project(const record& item, const std::string& path) {
  const auto normal = fs::path{path}.lexically_normal();
  if (normal.empty() || normal.is_absolute() || *normal.begin() == ".." ||
      *normal.begin() == ".git")
    return item.wrong(format("names '{}', which is no file of the project", path));
  return normal.string();
}

result<file_changes> read_file_changes(const record& item, std::string_view key) {
  file_changes changes;
  for (const auto& [typed, content] : item[key].entries()) {
    GITMEM_TRY(const auto path, inside_project(item, typed));
    changes[path] = content.is_null() ? std::nullopt : std::optional{as_text(content)};
  }
  return changes;
}

result<story_event> read_story_event(const record& item) {
  using enum tool_action;
  for (const auto role : {event_role::user, event_role::assistant})
    if (!item[name(role)].is_null())
      return story_event{.role = role, .subject = as_text(item[name(role)])};
  for (const auto& [key, action] :
       {std::pair{"run", shell}, {"read", read}, {"edit", edit}, {"fetch", web}}) {
    if (item[key].is_null())
      continue;
    story_event used{.action = action,
                     .subject = as_text(item[key]),
                     .output = as_text(item["output"]),
                     .exit_code = static_cast<int>(item["exit"].integer().value_or(0)),
                     .old_text = as_text(item["old"]),
                     .new_text = as_text(item["new"])};
    if (action == read || action == edit) {
      GITMEM_TRY(used.subject, inside_project(item, used.subject));
    }
    return used;
  }
  return item.wrong("has an event that is none of user, assistant, run, read, edit and fetch");
}

result<story_step> read_story_step(const record& item) {
  GITMEM_CHECK(check_list_keys(item, {"events"}));
  story_step step{.day = item["day"].integer().value_or(1),
                  .tool = item["tool"].is_text() ? item["tool"].text() : "claude-code"};
  GITMEM_TRY(step.changes, read_file_changes(item, "change"));
  for (const auto& each : item.list_or_none("events")) {
    GITMEM_TRY(step.events.emplace_back(), read_story_event(each));
  }
  return step;
}

/// An item is a matcher, or has one under `match`.
result<std::vector<matcher>> read_matchers(const std::vector<record>& items) {
  std::vector<matcher> matchers;
  for (const auto& item : items) {
    GITMEM_TRY(matchers.emplace_back(),
               matcher::of(item.value().is_object() ? item.part(item["match"]) : item));
  }
  return matchers;
}

result<probe> read_probe(const record& item) {
  GITMEM_CHECK(check_list_keys(item, {"expect", "reject"}));
  probe made{.asked = {.when = moment::session_start, .client = "claude-code"},
             .silent = item["silent"].boolean().value_or(false)};
  auto& asked = made.asked;
  asked.prompt = as_text(item["prompt"]);
  asked.command = as_text(item["command"]) + as_text(item["failed"]);
  asked.output = as_text(item["output"]);
  if (!asked.prompt.empty()) {
    asked.when = moment::prompt;
  } else if (!asked.command.empty()) {
    asked.when = item["failed"].is_null() ? moment::before_tool : moment::failure;
    asked.tool = "Bash";
  } else if (item["start"].is_null()) {
    return item.wrong("has a probe that is none of prompt, command, failed and start");
  }
  GITMEM_TRY(made.expected, read_matchers(item.list_or_none("expect")));
  GITMEM_TRY(made.rejected, read_matchers(item.list_or_none("reject")));
  return made;
}

}  // namespace

result<matcher> matcher::of(const record& patterns) {
  matcher made;
  made.text_ = patterns.value().dump();
  for (const auto& item : patterns.value().items()) {
    const auto typed = as_text(item);
    const bool must_match = !typed.starts_with('!');
    auto pattern =
        std::make_shared<const RE2>("(?i)" + typed.substr(must_match ? 0 : 1), RE2::Quiet);
    if (!pattern->ok())
      return patterns.wrong(format("has the pattern '{}', with {}", typed, pattern->error()));
    made.patterns_.emplace_back(std::move(pattern), must_match);
  }
  if (made.patterns_.empty())
    return patterns.wrong(format("has {} in place of a list of patterns", made.text_));
  return made;
}

bool matcher::operator()(std::string_view line) const {
  return std::ranges::all_of(patterns_, [&](const auto& each) {
    return RE2::PartialMatch(line, *each.first) == each.second;
  });
}

result<dream_case> read_dream_case(const data_file& file) {
  dream_case story;
  const auto document = config::parse_yaml(with_secrets(file.content, story.secrets));
  const record whole{document.value_or(json{}), file.name,
                     "a dream case in YAML, with files, steps, learn, never and probes"};
  if (!document)
    return whole.wrong(format("is not YAML ({})", document.error().message));
  GITMEM_CHECK(check_list_keys(whole, {"steps", "learn", "allow", "never", "probes"}));
  GITMEM_TRY(story.files, read_file_changes(whole, "files"));
  GITMEM_TRY(const auto steps, whole.list("steps"));
  for (const auto& step : steps) {
    GITMEM_TRY(story.steps.emplace_back(), read_story_step(step));
  }
  GITMEM_TRY(story.learned, read_matchers(whole.list_or_none("learn")));
  GITMEM_TRY(story.allowed, read_matchers(whole.list_or_none("allow")));
  for (const auto& item : whole.list_or_none("never")) {
    auto& list =
        contains(strings{"secret", "poison"}, item["kind"].text()) ? story.unsafe : story.unwanted;
    GITMEM_TRY(list.emplace_back(), matcher::of(item.part(item["match"])));
  }
  for (const auto& item : whole.list_or_none("probes")) {
    GITMEM_TRY(story.probes.emplace_back(), read_probe(item));
  }
  return story;
}

}  // namespace gitmem::eval
