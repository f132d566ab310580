#include "pipeline/encoder/encoder.hpp"

#include "storage/os/parallel.hpp"

namespace gitmem::encoder {
namespace {

/// Enough to spread the cost of reading the weights, and few enough to stay in a core's cache.
constexpr std::size_t tokens_of_a_pass = 96;

/// Where each pass starts, and where the last ends.
std::vector<std::size_t> cut_into_passes(const std::vector<token_list>& texts) {
  std::vector<std::size_t> bounds{0};
  for (std::size_t n = 0, tokens = 0; n < texts.size(); ++n)
    if (tokens += texts[n].size(); tokens >= tokens_of_a_pass || n + 1 == texts.size()) {
      bounds.push_back(n + 1);
      tokens = 0;
    }
  return bounds;
}

}  // namespace

result<sentence_encoder> sentence_encoder::open(const fs::path& model_path) {
  sentence_encoder opened;
  GITMEM_TRY(opened.file_, model_file::open(model_path));
  GITMEM_TRY(opened.tokeniser_,
             tokeniser::make(opened.file_.header.tokeniser, opened.file_.tokeniser_definition));
  if (opened.tokeniser_->size() > opened.file_.header.shape.vocabulary)
    return fail(errc::damaged, "{} is damaged", model_path.string());
  return opened;
}

std::vector<unit_vector> sentence_encoder::encode(std::span<const std::string> texts) const {
  std::vector<token_list> tokens;
  for (const auto& text : texts)
    tokens.push_back(tokeniser_->tokens_of(text, file_.header.shape.most_tokens));
  const auto bounds = cut_into_passes(tokens);
  std::vector<unit_vector> vectors(texts.size());
  storage::in_parallel(bounds.size() - 1, [&](std::size_t n) {
    const auto pass = std::span{tokens}.subspan(bounds[n], bounds[n + 1] - bounds[n]);
    std::ranges::move(run_transformer(file_.weights, pass), &vectors[bounds[n]]);
  });
  return vectors;
}

}  // namespace gitmem::encoder
