#pragma once

#include "config/sync_settings.hpp"
#include "frontends/invocation/context.hpp"

namespace gitmem::cli {

/// `setup-remote` without a URL: creates the repository on GitHub, syncs with it, and equips it.
result<void> host_on_github(context& here, repo_kind repo, const std::string& name,
                            std::optional<config::dream_mode> mode);

/// The same for the user repo after `init`, if the settings ask for it. The home is made by then,
/// so trouble is told and fails nothing.
void host_user_repo(context& here);

/// For the project alone, or with the user repo for all.
result<void> set_mode(context& here, repo_kind repo, config::dream_mode mode);

}  // namespace gitmem::cli
