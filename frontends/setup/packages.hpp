#pragma once

#include <map>

#include "frontends/setup/entries.hpp"

/// gitmem as a plugin or an extension, which a client installs by itself.
namespace gitmem::setup {

/// Every package and catalogue, by its path in gitmem's repository.
result<std::map<fs::path, std::string>> package_files();

/// Whether the client has gitmem's package installed and switched on.
bool has_package(const client& tool, const environment& env);

}  // namespace gitmem::setup
