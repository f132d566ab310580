#pragma once

#include "storage/os/files.hpp"

/// Sockets that are files. None blocks, and a path may be of any length.
namespace gitmem::storage::inline os {

/// Only this user can connect.
result<descriptor> listen_at(const fs::path& path);
result<descriptor> connect_to(const fs::path& path);
/// Empty if nobody waits.
descriptor accept_from(const descriptor& listener);

}  // namespace gitmem::storage::inline os
