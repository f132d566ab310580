#include "frontends/setup/service.hpp"

#include <re2/re2.h>

#include "config/paths.hpp"
#include "frontends/engine_client/address.hpp"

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

}  // namespace

fs::path service_path(const environment& env) {
  return config::settings_home(env) / "systemd/user/gitmem.service";
}

result<fs::path> install_service(const environment& env) {
  // Once gitmem is uninstalled, the condition has systemd pass the unit over instead of failing it.
  auto unit = format(
      "[Unit]\nDescription=gitmem: memory for coding agents\nConditionFileIsExecutable={}\n\n"
      "[Service]\nExecStart={} daemon run --service\nRestart=on-failure\nNice=5\n",
      unit_path(engine_client::engine_program()),
      unit_word(engine_client::engine_program().string()));
  for (const auto& [variable, value] : env.variables)
    if (variable.ends_with("_HOME") || variable.ends_with("_CONFIG_DIR"))
      unit += format("Environment={}\n", unit_word(format("{}={}", variable, value)));
  unit += "\n[Install]\nWantedBy=default.target\n";
  GITMEM_CHECK(storage::replace_file(service_path(env), unit));
  return service_path(env);
}

std::string with_this_program(std::string unit) {
  static const RE2 condition{R"((?m)^(ConditionFileIsExecutable=).*/gitmem-engine\b)"};
  static const RE2 start{R"re((?m)^(ExecStart=)".*/gitmem-engine")re"};
  const auto keyed = [](const std::string& value) {
    return "\\1" + replace_all(value, "\\", "\\\\");
  };
  RE2::Replace(&unit, condition, keyed(unit_path(engine_client::engine_program())));
  RE2::Replace(&unit, start, keyed(unit_word(engine_client::engine_program().string())));
  return unit;
}

}  // namespace gitmem::setup
