#include <re2/re2.h>

#include "frontends/setup/service.hpp"

namespace gitmem::setup {
namespace {

std::string xml_text(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

fs::path agent_file(const environment& env) {
  return fs::path{env["HOME"]} / "Library/LaunchAgents/gitmem.plist";
}

/// As launchd.plist(5) has it. The daemon is started again unless it has ended with 0.
std::string agent_text(const fs::path& engine, const environment& passed_on) {
  std::string variables;
  for (const auto& [variable, value] : passed_on.variables)
    variables +=
        format("    <key>{}</key><string>{}</string>\n", xml_text(variable), xml_text(value));
  return format(R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>gitmem</string>
  <key>ProgramArguments</key>
  <array>
    <string>{}</string>
    <string>daemon</string><string>run</string><string>--service</string>
  </array>
  <key>EnvironmentVariables</key>
  <dict>
{}  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>Nice</key><integer>5</integer>
</dict>
</plist>
)",
                xml_text(engine.native()), variables);
}

std::string agent_with_engine(std::string agent, const fs::path& engine) {
  static const RE2 start{"<string>[^<]*/gitmem-engine</string>"};
  RE2::Replace(&agent, start,
               format("<string>{}</string>", replace_all(xml_text(engine.native()), "\\", "\\\\")));
  return agent;
}

}  // namespace

const service_manager launchd{
    .name = "launchd",
    .enable_command = "launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/gitmem.plist",
    .restart_command =
        "launchctl bootout gui/$(id -u)/gitmem;"
        " launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/gitmem.plist",
    .disable_command = "launchctl bootout gui/$(id -u)/gitmem",
    .file = agent_file,
    .text = agent_text,
    .with_engine = agent_with_engine};

}  // namespace gitmem::setup
