#pragma once

#include "messages/base/environment.hpp"
#include "messages/base/error.hpp"
#include "messages/model/repo.hpp"

/// The systemd unit that keeps the daemon running.
namespace gitmem::setup {

/// What starts the unit, and starts it again at each login.
inline constexpr std::string_view enable_service_command = "systemctl --user enable --now gitmem";
inline constexpr std::string_view restart_service_command =
    "systemctl --user daemon-reload && systemctl --user restart gitmem";

fs::path service_path(const environment& env);
/// Writes the systemd user unit, and returns its path. Starts nothing.
result<fs::path> install_service(const environment& env);
/// The text of a unit that starts this installation instead of another. The rest stays.
std::string with_this_program(std::string unit);

}  // namespace gitmem::setup
