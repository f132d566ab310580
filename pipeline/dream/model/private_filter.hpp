#pragma once

#include <set>

#include "messages/model/session.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/index/memory.hpp"

/// Keeps private facts from a model.
namespace gitmem::dream::model {

/// Decides what a model may be shown. Unlike `sync::file_redactor`, which finds the very words of a
/// private fact, it also keeps back what only tells the same.
class private_filter {
 public:
  static result<private_filter> of(const workspace& where, const storage::memory& memory);

  void keep_back(const fact& confidential);
  /// Comes before a session is cut into sentences, since a part of a secret is not known as one.
  session redacted(session source) const;
  /// Redacted and on one line; empty if it tells what a private or secret fact does.
  std::string cleared(std::string_view text) const;
  bool keeps_back(const std::string& session, std::size_t event) const {
    return events_.contains({session, event});
  }

 private:
  explicit private_filter(redact::redactor redact) : redact_{std::move(redact)} {}

  redact::redactor redact_;
  std::vector<strings> statements_;  ///< The terms of confidential facts and their clauses.
  strings values_;                   ///< Their hosts, paths and identifiers.
  std::set<std::pair<std::string, std::size_t>> events_;
};

bool is_confidential(const fact_place& place);

}  // namespace gitmem::dream::model
