#pragma once

#include <memory>
#include <string_view>

#include "messages/base/error.hpp"
#include "pipeline/encoder/transformer.hpp"

/// Cuts text into the tokens that a model was trained on.
namespace gitmem::encoder {

enum class tokeniser_kind : std::uint32_t {
  word_piece,          ///< BERT's, from a `vocab.txt`.
  uncased_word_piece,  ///< The same, in lower case and without accents.
  sentence_piece,      ///< XLM-RoBERTa's, from a `sentencepiece.bpe.model`.
};

/// Any thread may use it.
class tokeniser {
 public:
  /// `definition` is the content of its file, and must outlive it.
  static result<std::unique_ptr<const tokeniser>> make(tokeniser_kind kind,
                                                       std::string_view definition);
  virtual ~tokeniser() = default;

  /// At most so many, with the marks of the start and the end. A mark's name in the text is text.
  virtual token_list tokens_of(std::string_view text, std::size_t most) const = 0;
  /// Every token is less than this.
  virtual std::size_t size() const = 0;
};

}  // namespace gitmem::encoder
