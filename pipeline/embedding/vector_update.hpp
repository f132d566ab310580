#pragma once

#include <unordered_map>
#include <unordered_set>

#include "pipeline/providers/embed.hpp"
#include "storage/index/vectors.hpp"

namespace gitmem::embedding {

struct row_text {
  std::int64_t row = 0;
  std::string text;
};

/// Something that has texts, such as a session.
struct text_source {
  /// Changes with its texts and their rows. Without one, it is read each time.
  std::uint64_t version = 0;
  std::function<std::vector<row_text>()> read;
};

/// A vector file, while it is brought up to its sources. Only new texts are embedded.
class vector_update {
 public:
  /// `width` is that of the model's vectors, or 0 if it is not known yet.
  vector_update(fs::path path, std::size_t width);

  /// Takes a source's vectors as they are stored, if they are all there.
  bool keep(const text_source& source);
  void read(const text_source& source);
  /// For a source that there is no time to read.
  void pass_over() { ++unread_; }

  /// Texts that were read and have no vector yet.
  std::size_t lacking() const { return texts_.size() - asked_; }
  result<std::size_t> fetch_batch(providers::embedding_order order, const workspace& where);

  struct coverage {
    std::size_t covered = 0;
    std::size_t missing = 0;  ///< A source that was passed over counts as one.
  };
  /// The vectors of texts that are gone are dropped.
  result<coverage> store() const;

 private:
  std::optional<storage::quantised> vector_of(std::uint64_t text_hash) const;

  fs::path path_;
  storage::vector_file stored_;
  std::size_t width_;
  std::unordered_map<std::uint64_t, std::size_t> positions_;  ///< By the text's hash.
  std::unordered_map<std::uint64_t, std::span<const storage::vector_label>> stored_sources_;
  std::vector<storage::vector_label> wanted_;
  std::size_t unread_ = 0;
  strings texts_;  ///< Distinct, and without a vector.
  std::size_t asked_ = 0;
  std::unordered_map<std::uint64_t, storage::quantised> fresh_;
};

}  // namespace gitmem::embedding
