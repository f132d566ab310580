#pragma once

#include <git2.h>

#include "messages/base/error.hpp"

/// Owning handles for the few files that call libgit2.
namespace gitmem::storage::inline git {

template <class T, void (*Free)(T*)>
class handle {
 public:
  handle() = default;
  handle(const handle&) = delete;
  handle& operator=(const handle&) = delete;
  ~handle() { Free(pointer_); }

  T** out() { return &pointer_; }
  T* get() const { return pointer_; }

 private:
  T* pointer_ = nullptr;
};

using blob_handle = handle<git_blob, git_blob_free>;
using commit_handle = handle<git_commit, git_commit_free>;
using index_handle = handle<git_index, git_index_free>;
using object_handle = handle<git_object, git_object_free>;
using entry_handle = handle<git_tree_entry, git_tree_entry_free>;
using reference_handle = handle<git_reference, git_reference_free>;
using signature_handle = handle<git_signature, git_signature_free>;
using status_handle = handle<git_status_list, git_status_list_free>;
using tree_handle = handle<git_tree, git_tree_free>;

inline result<void> checked(int status, std::string_view doing) {
  if (status >= 0)
    return {};
  const auto* cause = git_error_last();
  return fail(errc::io, "git cannot {}: {}", doing,
              cause != nullptr ? cause->message : "unknown error");
}

}  // namespace gitmem::storage::inline git
