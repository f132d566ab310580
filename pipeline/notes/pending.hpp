#pragma once

#include "messages/base/error.hpp"
#include "messages/requests/notes.hpp"

/// The JSON of the records that a sandboxed agent leaves in a project: gitmem's and MemoryOS's.
namespace gitmem::notes {

using pending_content = decltype(pending_request::record);

struct pending_record {
  pending_content content;
  std::string project;  ///< The one that it names, if any.
  std::string skill;    ///< MemoryOS's last resort for a project's name.
};

std::string encode_pending(const pending_content& content);
result<pending_record> decode_pending(std::string_view text);

}  // namespace gitmem::notes
