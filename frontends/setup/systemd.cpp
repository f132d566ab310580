#include <re2/re2.h>

#include "config/paths.hpp"
#include "frontends/setup/service.hpp"

namespace gitmem::setup {
namespace {

/// As systemd.syntax(7) quotes, with `%` kept from being a specifier.
std::string unit_word(std::string_view text) {
  auto escaped = replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"");
  return format("\"{}\"", replace_all(replace_all(escaped, "\n", "\\n"), "%", "%%"));
}

/// A condition takes no quotes.
std::string unit_path(const fs::path& path) {
  return replace_all(replace_all(path.native(), "\n", " "), "%", "%%");
}

fs::path unit_file(const environment& env) {
  return config::settings_home(env) / "systemd/user/gitmem.service";
}

std::string unit_text(const fs::path& engine, const environment& passed_on) {
  // Once gitmem is uninstalled, the condition has systemd pass the unit over instead of failing it.
  auto unit = format(
      "[Unit]\nDescription=gitmem: memory for coding agents\nConditionFileIsExecutable={}\n\n"
      "[Service]\nExecStart={} daemon run --service\nRestart=on-failure\nNice=5\n",
      unit_path(engine), unit_word(engine.string()));
  for (const auto& [variable, value] : passed_on.variables)
    unit += format("Environment={}\n", unit_word(format("{}={}", variable, value)));
  return unit + "\n[Install]\nWantedBy=default.target\n";
}

std::string unit_with_engine(std::string unit, const fs::path& engine) {
  static const RE2 condition{R"((?m)^(ConditionFileIsExecutable=).*/gitmem-engine\b)"};
  static const RE2 start{R"re((?m)^(ExecStart=)".*/gitmem-engine")re"};
  const auto keyed = [](const std::string& value) {
    return "\\1" + replace_all(value, "\\", "\\\\");
  };
  RE2::Replace(&unit, condition, keyed(unit_path(engine)));
  RE2::Replace(&unit, start, keyed(unit_word(engine.string())));
  return unit;
}

}  // namespace

const service_manager systemd{
    .name = "systemd",
    .enable_command = "systemctl --user enable --now gitmem",
    .restart_command = "systemctl --user daemon-reload && systemctl --user restart gitmem",
    .disable_command = "systemctl --user disable --now gitmem",
    .file = unit_file,
    .text = unit_text,
    .with_engine = unit_with_engine};

}  // namespace gitmem::setup
