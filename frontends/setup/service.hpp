#pragma once

#include "config/system.hpp"
#include "messages/base/environment.hpp"
#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

/// The service that keeps the daemon running.
namespace gitmem::setup {

/// What a system's service manager reads, and what a person types to control it.
struct service_manager {
  std::string_view name;
  /// Starts the service, and starts it again at each login.
  std::string_view enable_command;
  std::string_view restart_command;
  std::string_view disable_command;
  fs::path (*file)(const environment& env);
  std::string (*text)(const fs::path& engine, const environment& passed_on);
  /// The text of a service that starts this engine instead of another. The rest stays.
  std::string (*with_engine)(std::string text, const fs::path& engine);
};

extern const service_manager systemd;
extern const service_manager launchd;

inline const service_manager& own_service_manager() {
  return config::is_macos ? launchd : systemd;
}

fs::path service_path(const environment& env);
/// Writes the service's file, and returns its path. Starts nothing.
result<fs::path> install_service(const environment& env);
std::string with_this_program(std::string text);

}  // namespace gitmem::setup
