#pragma once

#include "messages/base/error.hpp"
#include "messages/model/session.hpp"

/// A session's header and events as lines of JSON.
namespace gitmem::storage::inline sessions {

/// One line of a session file each, with its line end.
std::string encode_meta(const session_meta& meta);
std::string encode_event(const event& item);

result<session_meta> decode_meta(std::string_view line);
result<event> decode_event(std::string_view line);

/// One line of an archive.
struct archived_session {
  std::string id;
  strings records;  ///< The lines of its file.
};
std::string encode_archived(const archived_session& archived);
result<archived_session> decode_archived(std::string_view line);

}  // namespace gitmem::storage::inline sessions
