#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "messages/base/time.hpp"

/// Fast, forgiving access to the JSON of a transcript.
namespace gitmem::capture {

/// A view of a JSON value in a `document`. What is missing, or of another type, reads as empty.
///
/// Transcripts need simdjson's speed, and this keeps its header in one file.
class node {
 public:
  explicit operator bool() const { return present_; }
  bool is_text() const;
  bool is_object() const;
  bool is_true() const;

  node operator[](std::string_view key) const;
  /// The member under the first of these keys that has one.
  node first_of(std::initializer_list<std::string_view> keys) const;
  std::string_view text() const;
  std::optional<int> integer() const;
  /// A count of bytes, or 0.
  std::uint64_t size() const;
  /// From ISO 8601 text, or from seconds or milliseconds since 1970.
  std::optional<timestamp> time() const;
  std::vector<node> items() const;
  std::vector<std::pair<std::string_view, node>> entries() const;
  /// As JSON; empty if the value is missing.
  std::string dump() const;

 private:
  friend class document;
  struct access;

  std::array<std::size_t, 2> element_{};
  bool present_ = false;  ///< False for `null` too.
};

/// Parses one JSON text at a time. Its nodes are valid until the next.
class document {
 public:
  document();
  document(const document&) = delete;
  document& operator=(const document&) = delete;
  ~document();

  /// An empty node if the text is not JSON.
  node parse(std::string_view text);

 private:
  struct parser;

  std::unique_ptr<parser> parser_;
};

}  // namespace gitmem::capture
