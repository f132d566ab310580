#pragma once

namespace gitmem::storage::inline index {

/// For a process with one thread, which writes no database and ends within moments. It then reads
/// without SQLite's shared memory, whose set-up would take a third of a hook's time.
void read_only_briefly();

}  // namespace gitmem::storage::inline index
