#pragma once

#include <variant>

#include "storage/index/memory.hpp"

namespace gitmem::edit {

/// The fact with this id. Says what to do instead if it has been replaced or waits for review.
result<fact> find_active(std::string_view id, const storage::memory& memory,
                         const workspace& where);

/// A fact or a note, and the file that holds it.
struct located_entry {
  std::variant<fact, note> item;
  repo_ref repo;
  std::string path;

  const std::string& id() const;
};

/// By any unique part of its id, and a note by its key too. An agent finds nothing that is secret
/// or in quarantine.
result<located_entry> find_entry(std::string_view id, const storage::memory& memory,
                                 const workspace& where);

/// Refuses an agent if a person vouched for the fact. `deed` completes "only a person can … it".
result<void> guard_confirmed(const fact& item, const workspace& where, std::string_view deed);

}  // namespace gitmem::edit
