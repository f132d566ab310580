#pragma once

#include "messages/requests/viewer.hpp"
#include "storage/index/reader.hpp"

namespace gitmem::report {

/// The facts as they are at one moment, to tell afterwards what an edit did. It copies nothing: it
/// holds a read transaction on each index, so it should not be kept for long.
class snapshot {
 public:
  static result<snapshot> take(const workspace& where);

  /// What takes back all that has happened since to these facts, and to those tied to them.
  result<revert_request> reversal(const strings& ids, const workspace& where) const;

 private:
  std::vector<fact> facts(const storage::fact_query& query) const;
  std::optional<fact> fact_with(const std::string& id) const;
  void add_ties(const std::string& id, strings& ids) const;

  std::vector<storage::index_reader> indexes_;
};

}  // namespace gitmem::report
