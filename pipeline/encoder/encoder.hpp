#pragma once

#include "pipeline/encoder/model_file.hpp"

/// Turns texts into vectors on this machine, as sentence-transformers does.
namespace gitmem::encoder {

/// Any thread may use it.
class sentence_encoder {
 public:
  static result<sentence_encoder> open(const fs::path& model_path);

  /// Of length 1. What lies past the model's limit of tokens does not count. Many texts are shared
  /// out among the processor's cores.
  std::vector<unit_vector> encode(std::span<const std::string> texts) const;

 private:
  model_file file_;
  std::unique_ptr<const tokeniser> tokeniser_;
};

}  // namespace gitmem::encoder
