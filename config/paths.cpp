#include "config/paths.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include <fcntl.h>
#include <unistd.h>

#include "config/clients.hpp"
#include "config/limits.hpp"
#include "config/providers.hpp"
#include "config/system.hpp"
#include "messages/base/text.hpp"

namespace gitmem::config {
namespace {

struct agent_variable {
  std::string_view variable;
  std::string_view agent;
};

std::vector<agent_variable> shell_variables() {
  std::vector<agent_variable> all;
  for (const auto& row : all_clients())
    for (const auto variable : row.shell_variables)
      if (!variable.empty())
        all.push_back({variable, row.name});
  return all;
}

constexpr std::array job_variables{"HOME",
                                   "UMX_HOME",
                                   "UMX_DAEMON",
                                   "UMX_NOW",
                                   "PATH",
                                   "CLAUDE_PROJECT_DIR",
                                   "XDG_CONFIG_HOME",
                                   "XDG_DATA_HOME",
                                   "XDG_STATE_HOME",
                                   "XDG_RUNTIME_DIR",
                                   "UMX_TELEMETRY_DISABLE",
                                   "UMX_TELEMETRY_ENDPOINT",
                                   "DO_NOT_TRACK"};

/// What `git` needs to find its settings, credentials, keys and proxies.
constexpr std::array git_variables{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM",
                                   "GIT_EXEC_PATH",     "GIT_SSH",           "GIT_SSH_COMMAND",
                                   "GIT_SSH_VARIANT",   "GIT_ASKPASS",       "SSH_AUTH_SOCK",
                                   "GNUPGHOME",         "GPG_TTY",           "KRB5CCNAME",
                                   "http_proxy",        "https_proxy",       "HTTPS_PROXY",
                                   "all_proxy",         "ALL_PROXY",         "no_proxy",
                                   "NO_PROXY"};

/// Families of these, and what the programs need that git asks for a password or a signature.
constexpr std::array git_variable_starts{"GIT_CONFIG_COUNT",
                                         "GIT_CONFIG_KEY_",
                                         "GIT_CONFIG_VALUE_",
                                         "GIT_SSL_",
                                         "GIT_HTTP_",
                                         "GIT_PROXY_",
                                         "SSL_CERT_",
                                         "CURL_CA_BUNDLE",
                                         "SSH_ASKPASS",
                                         "GCM_",
                                         "VSCODE_GIT_",
                                         "REMOTE_CONTAINERS_IPC",
                                         "WSL",
                                         "PASSWORD_STORE_DIR",
                                         "GITLAB_TOKEN",
                                         "DISPLAY",
                                         "WAYLAND_DISPLAY",
                                         "TMPDIR"};

/// What `gh` needs to find its login, and what tells a run on GitHub Actions.
constexpr std::array github_variables{"GH_TOKEN",
                                      "GITHUB_TOKEN",
                                      "GH_ENTERPRISE_TOKEN",
                                      "GITHUB_ENTERPRISE_TOKEN",
                                      "GITHUB_SERVER_URL",
                                      "GH_HOST",
                                      "GH_CONFIG_DIR",
                                      "DBUS_SESSION_BUS_ADDRESS",
                                      "GITHUB_ACTIONS",
                                      "UMX_L2_REVIEW_PROVIDER",
                                      "UMX_GH_RETRY_MAX_ATTEMPTS",
                                      "UMX_GH_RETRY_BACKOFF_BASE_SECONDS",
                                      "UMX_GH_RATE_LIMIT_DELAY_SECONDS"};

fs::path chosen_or(std::string_view variable, std::string_view in_home, const environment& env) {
  return env[variable].empty() ? fs::path{env["HOME"]} / in_home : fs::path{env[variable]};
}

}  // namespace

environment current_environment() {
  environment env;
  const auto take = [&](std::string_view wanted) {
    const std::string variable{wanted};
    if (const char* value = std::getenv(variable.c_str()); value != nullptr && *value != '\0')
      env.variables[variable] = value;
  };
  for (const auto* variable : job_variables)
    take(variable);
  for (const auto* variable : git_variables)
    take(variable);
  for (const auto* variable : github_variables)
    take(variable);
  for (const auto& row : all_clients())
    take(row.folder_variable);
  for (const auto& each : shell_variables())
    take(each.variable);
  if (isatty(STDIN_FILENO) == 0 && isatty(STDERR_FILENO) == 0)
    take("CLAUDECODE");  // At a terminal it is an IDE's, and means nothing.
  for (char** entry = process_variables(); *entry != nullptr; ++entry) {
    const std::string_view pair = *entry;
    const auto variable = pair.substr(0, pair.find('='));
    if (is_provider_variable(variable))
      take(variable);
    // An empty `GIT_CONFIG_VALUE_0` is a value, and git fails without it.
    else if (std::ranges::any_of(git_variable_starts,
                                 [&](const char* start) { return variable.starts_with(start); }))
      env.variables.emplace(variable, pair.substr(std::min(variable.size() + 1, pair.size())));
  }
  if (const auto chosen = env.variables.find("UMX_HOME"); chosen != env.variables.end()) {
    std::error_code no_directory;
    auto& path = chosen->second;
    path = fs::absolute(path.starts_with("~/") ? std::string{env["HOME"]} + path.substr(1) : path,
                        no_directory);
  }
  return env;
}

std::string_view calling_agent(const environment& env) {
  for (const auto& [variable, agent] : shell_variables())
    if (!env[variable].empty())
      return agent;
  return {};
}

std::string machine_name() {
  std::array<char, 256> host{};
  return gethostname(host.data(), host.size() - 1) == 0 ? one_line(host.data()) : "unknown";
}

fs::path settings_home(const environment& env) {
  return chosen_or("XDG_CONFIG_HOME", ".config", env);
}

fs::path data_home(const environment& env) {
  return chosen_or("XDG_DATA_HOME", ".local/share", env);
}

std::optional<fs::path> path_within(const fs::path& path, const fs::path& folder) {
  auto rest = path.lexically_relative(folder);
  return rest.empty() || *rest.begin() == ".." ? std::nullopt : std::optional{std::move(rest)};
}

home home::of(const environment& env) {
  if (const auto chosen = env["UMX_HOME"]; !chosen.empty())
    return {(fs::path{chosen} / "").lexically_normal().parent_path()};
  return {fs::path{env["HOME"]} / ".umx"};
}

std::string read_small_file(const fs::path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0)
    return "";
  std::string content;
  if (struct stat status{}; ::fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
    content.resize(std::min(static_cast<std::size_t>(status.st_size), limits::small_file));
    content.resize(static_cast<std::size_t>(
        std::max<ssize_t>(::read(file, content.data(), content.size()), 0)));
  }
  ::close(file);
  return std::string{without_bom(content)};
}

}  // namespace gitmem::config
