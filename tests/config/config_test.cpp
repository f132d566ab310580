#include <rapidcheck.h>

#include "config/checkout.hpp"
#include "config/embedded.hpp"
#include "config/settings_file.hpp"
#include "config/yaml.hpp"
#include "tests/support/check.hpp"

namespace gitmem::test {
namespace {

using config::settings_file;

config::settings settings_of(const std::string& text, std::string_view slug = "shop") {
  return must(must(settings_file::parse(text)).settings_for(slug));
}

std::string changed(const std::string& text, std::string_view key,
                    const std::optional<std::string>& value, std::string_view slug = "") {
  return must(must(settings_file::parse(text)).with(key, value, slug));
}

TEST_CASE("every spelling of a remote is one remote") {
  for (const auto* url : {"git@example.com:Acme/api.git", "https://user:pass@example.com/acme/api/",
                          "ssh://git@example.com:2222/acme/api.git", "http://EXAMPLE.com/acme/api"})
    CHECK(config::normalise_remote(url) == "example.com/acme/api");
}

TEST_CASE("any name has a valid slug") {
  CHECK(config::slug_from("Café Münster (old)") == "cafe-munster-old");
  CHECK(config::slug_from("项目") != config::slug_from("商店"));
  CHECK(rc::check(
      [](const std::string& name) { RC_ASSERT(config::is_valid_slug(config::slug_from(name))); }));
}

TEST_CASE("a setting is changed in place, and comments stay") {
  const std::string text = "# mine\r\nprune:\r\n    # slow\r\n    threshold: 3\r\nenabled: yes\r\n";
  CHECK(changed(text, "prune.min_age_days", "9") ==
        "# mine\r\nprune:\r\n    # slow\r\n    threshold: 3\r\n    min_age_days: 9\r\nenabled: "
        "yes\r\n");
  CHECK(settings_of(changed(text, "prune.threshold", std::nullopt)).prune_threshold == 2);
  CHECK(settings_of(changed("prune: {threshold: 4}", "prune.min_age_days", "9")).prune_threshold ==
        4);
}

TEST_CASE("a setting is changed however the file spells it") {
  for (const auto* text : {"Prune:\n  Threshold: 3\n", "prune.threshold: 3\n",
                           "prune:\n  threshold: 4\nprune.threshold: 3\n",
                           "Projects:\n  shop:\n    prune.threshold: 3\n"}) {
    const std::string_view slug = contains(text, "shop") ? "shop" : "";
    CHECK(settings_of(text).prune_threshold == 3);
    CHECK(settings_of(changed(text, "prune.threshold", "5", slug)).prune_threshold == 5);
    CHECK(settings_of(changed(text, "prune.threshold", std::nullopt, slug)).prune_threshold == 2);
  }
  CHECK(changed("redaction:\n  patterns: [old]\n", "redaction.patterns", std::nullopt) == "");
}

TEST_CASE("an override that is not nested under its project is named, not dropped") {
  const auto strays = must(settings_file::parse("projects.shop.enabled: false\n")).stray_keys();
  REQUIRE(strays.size() == 1);
  CHECK(strays.front().name == "projects.shop.enabled");
}

TEST_CASE("any series of edits leaves the values that a map would hold") {
  CHECK(rc::check([] {
    std::string text;
    std::map<strings, std::string> model;
    for (int edits = 0; edits < 8; ++edits) {
      const auto path = *rc::gen::element(strings{"a"}, strings{"b", "c"}, strings{"b", "d", "e"},
                                          strings{"my project", "c"});
      const auto value = *rc::gen::element<std::string>("", "no", "a: b # c", "two\nlines", "12");
      text =
          config::edit_yaml(text, path, value.empty() ? std::nullopt : std::optional<json>{value})
              .value();
      model[path] = value;
    }
    for (const auto& [path, value] : model) {
      auto stored = config::parse_yaml(text).value();
      for (const auto& key : path)
        stored = stored[key];
      RC_ASSERT(stored.text() == value);
    }
  }));
}

TEST_CASE("a project's override holds for that project alone") {
  const auto text = changed("", "enabled", "False", "my.shop");
  CHECK_FALSE(settings_of(text, "my.shop").enabled);
  CHECK(settings_of(text, "other").enabled);
}

TEST_CASE("the defaults that UMX 0.9.2 wrote out count as unset, until one is chosen") {
  const auto old = replace_all(config::embedded("umx-defaults.json"), "\"abandon_days\": 30",
                               "\"abandon_days\": 31");
  CHECK(settings_of(old).pre_tool_max_tokens == 350);
  const auto chosen = settings_of(changed(old, "inject.pre_tool_max_tokens", "1400"));
  CHECK(chosen.pre_tool_max_tokens == 1400);
  CHECK(chosen.subagent_max_tokens == 1000);
  CHECK(chosen.abandon_days == 31);
  CHECK(must(must(settings_file::parse(old)).get("telemetry.endpoint", "")).value.is_null());
}

TEST_CASE("a setting that does nothing still opens, and can only be unset") {
  const auto file = must(settings_file::parse("inject:\n  min_facts: 9\n"));
  CHECK(file.settings_for(""));
  CHECK(file.stray_keys().empty());
  CHECK_FALSE(contains(file.list(""), "inject.min_facts", &config::setting::name));
  CHECK(file.get("inject.min_facts", "").error().message == has{"does nothing"});
  CHECK(file.with("inject.min_facts", "4", "").error().message == has{"does nothing"});
  CHECK_FALSE(contains(must(file.with("inject.min_facts", std::nullopt, "")), "min_facts"));
  CHECK(must(file.get("inject.tool_max_tokens.aider", "")).value.integer() == 4000);
}

TEST_CASE("a wrong value is refused by name") {
  const auto refusal = [](std::string_view key, const std::string& value) {
    return must(settings_file::parse("")).with(key, value, "").error().message;
  };
  CHECK(refusal("prune.min_age_days", "-1") == has{"prune.min_age_days must be a whole number"});
  CHECK(refusal("dream.lint_interval", "often") == has{"daily, weekly, never"});
  CHECK(refusal("redaction.patterns", "(") == has{"RE2"});
  CHECK(refusal("redaction.patterns", R"(["ok", "x*"])") == has{"empty text"});
  CHECK(refusal("no.such", "1") == has{"config list"});
  CHECK(settings_file::parse("a: 1\na: 2\n").error().message == has{"line 2"});
  CHECK(settings_of(changed("", "redaction.patterns", "[0-9]{9}")).redaction_patterns ==
        strings{"[0-9]{9}"});
}

}  // namespace
}  // namespace gitmem::test
