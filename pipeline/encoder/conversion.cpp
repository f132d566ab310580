#include "pipeline/encoder/conversion.hpp"

#include <cmath>
#include <numeric>

#include "config/limits.hpp"
#include "pipeline/encoder/model_file.hpp"
#include "pipeline/encoder/safetensors.hpp"

namespace gitmem::encoder {
namespace {

/// Null if there is no such file.
result<json> read_description(const fs::path& folder, std::string_view file) {
  if (!storage::stamp_of(folder / file))
    return json{};
  GITMEM_TRY(const auto text, storage::read_file(folder / file, limits::small_file));
  auto parsed = json::parse(text);
  if (!parsed)
    return fail(errc::invalid, "its {} is damaged: {}", file, parsed.error().message);
  return parsed;
}

/// Without these files, sentence-transformers takes the mean too.
result<void> check_pooling(const fs::path& folder) {
  GITMEM_TRY(const auto modules, read_description(folder, "modules.json"));
  for (const auto& each : modules.items())
    if (const auto type = each["type"].text();
        !contains(names("Transformer", "Pooling", "Normalize"), type.substr(type.rfind('.') + 1)))
      return fail(errc::invalid, "its module {} is not supported", each["type"].dump());
  GITMEM_TRY(const auto pooling, read_description(folder, "1_Pooling/config.json"));
  for (const auto& [key, value] : pooling.entries())
    if (key == "pooling_mode" ? value.text() != "mean"
                              : key.starts_with("pooling_mode_") &&
                                    value.boolean() != (key == "pooling_mode_mean_tokens"))
      return fail(errc::invalid, "only the mean of the tokens is supported as pooling");
  return {};
}

result<model_shape> read_shape(const fs::path& folder) {
  GITMEM_TRY(const auto given, read_description(folder, "config.json"));
  if (given.is_null())
    return fail(errc::invalid, "it has no config.json");
  for (const auto& [key, supported] : {std::pair{"model_type", "bert"},
                                       {"hidden_act", "gelu"},
                                       {"position_embedding_type", "absolute"}})
    if (!given[key].is_null() && given[key].text() != supported)
      return fail(errc::invalid, "its {} is {}, and only \"{}\" is supported", key,
                  given[key].dump(), supported);
  GITMEM_TRY(const auto usage, read_description(folder, "sentence_bert_config.json"));
  const auto size = [&](std::string_view key) {
    return static_cast<std::uint32_t>(given[key].count());
  };
  model_shape shape{size("vocab_size"),
                    size("hidden_size"),
                    size("intermediate_size"),
                    size("num_hidden_layers"),
                    size("num_attention_heads"),
                    size("max_position_embeddings"),
                    static_cast<float>(given["layer_norm_eps"].number().value_or(1e-12))};
  if (const auto most = usage["max_seq_length"].count(); most > 0 && most < shape.most_tokens)
    shape.most_tokens = static_cast<std::uint32_t>(most);
  if (!is_supported(shape))
    return fail(errc::invalid, "the sizes in its config.json are not supported");
  return shape;
}

result<model_file_writer> start_with_tokeniser(const fs::path& folder, const model_shape& shape) {
  model_header header{.shape = shape, .tokeniser = tokeniser_kind::sentence_piece};
  auto file = folder / "sentencepiece.bpe.model";
  if (!storage::stamp_of(file)) {
    file = folder / "vocab.txt";
    GITMEM_TRY(const auto options, read_description(folder, "tokenizer_config.json"));
    header.tokeniser = options["do_lower_case"].boolean().value_or(true)
                           ? tokeniser_kind::uncased_word_piece
                           : tokeniser_kind::word_piece;
  }
  if (!storage::stamp_of(file))
    return fail(errc::invalid, "it has neither a vocab.txt nor a sentencepiece.bpe.model");
  GITMEM_TRY(const auto definition, storage::read_file(file, limits::small_file));
  GITMEM_TRY(const auto words, tokeniser::make(header.tokeniser, definition));
  if (words->size() > shape.vocabulary)
    return fail(errc::invalid, "its tokeniser has more tokens than its weights");
  return model_file_writer{header, definition};
}

struct rounded_rows {
  std::vector<std::int8_t> codes;
  std::vector<float> scales;

  void add(std::span<const float> values, std::size_t width) {
    codes.reserve(codes.size() + values.size());
    for (; !values.empty(); values = values.subspan(width)) {
      float peak = 1e-12F;
      for (const float value : values.first(width))
        peak = std::max(peak, std::abs(value));
      scales.push_back(peak / largest_code);
      for (const float value : values.first(width))
        codes.push_back(static_cast<std::int8_t>(std::lrint(value / scales.back())));
    }
  }
};

/// Adds the tensors to a model file in the order of `weights`.
class weights_converter {
 public:
  weights_converter(const safetensors& from, const model_shape& shape, model_file_writer& to)
      : from_{from}, shape_{shape}, to_{to} {}

  result<void> run() {
    GITMEM_CHECK(add_embeddings());
    for (std::size_t n = 0; n < shape_.layers; ++n) {
      const auto in = format("encoder.layer.{}.", n);
      const auto self = in + "attention.self.";
      GITMEM_CHECK(add_linear({self + "query", self + "key", self + "value"}, width_, width_));
      GITMEM_CHECK(add_linear({in + "attention.output.dense"}, width_, width_));
      GITMEM_CHECK(add_norm(in + "attention.output.LayerNorm"));
      GITMEM_CHECK(add_linear({in + "intermediate.dense"}, width_, shape_.inner_width));
      GITMEM_CHECK(add_linear({in + "output.dense"}, shape_.inner_width, width_));
      GITMEM_CHECK(add_norm(in + "output.LayerNorm"));
    }
    return {};
  }

 private:
  result<void> add_embeddings() {
    GITMEM_TRY(const auto tokens,
               from_.rows_of("embeddings.word_embeddings.weight", shape_.vocabulary, width_));
    rounded_rows rounded;
    rounded.add(tokens, width_);
    to_.add(rounded.codes);
    to_.add(rounded.scales);
    GITMEM_TRY(auto positions,
               from_.rows_of("embeddings.position_embeddings.weight", shape_.most_tokens, width_));
    GITMEM_TRY(const auto segment,
               from_.rows_of("embeddings.token_type_embeddings.weight", 1, width_));
    for (std::size_t n = 0; n < positions.size(); ++n)
      positions[n] += segment[n % width_];
    to_.add(positions);
    return add_norm("embeddings.LayerNorm");
  }

  result<void> add_norm(const std::string& name) {
    for (const auto* part : {".weight", ".bias"}) {
      GITMEM_TRY(const auto values, from_.rows_of(name + part, width_));
      to_.add(values);
    }
    return {};
  }

  /// Several layers with the same inputs become one.
  result<void> add_linear(const strings& parts, std::size_t inputs, std::size_t outputs_of_each) {
    rounded_rows rounded;
    std::vector<float> biases;
    for (const auto& name : parts) {
      GITMEM_TRY(const auto values, from_.rows_of(name + ".weight", outputs_of_each, inputs));
      rounded.add(values, inputs);
      GITMEM_TRY(auto own_biases, from_.rows_of(name + ".bias", outputs_of_each));
      append_all(biases, std::move(own_biases));
    }
    std::vector<std::int8_t> panels;
    std::vector<std::int32_t> sums(biases.size());
    for (std::size_t panel = 0; panel < biases.size(); panel += panel_width)
      for (std::size_t step = 0; step < inputs; step += inputs_of_a_step)
        for (auto output = panel; output < panel + panel_width; ++output)
          for (auto input = step; input < step + inputs_of_a_step; ++input)
            sums[output] += panels.emplace_back(rounded.codes[(output * inputs) + input]);
    to_.add(panels);
    to_.add(rounded.scales);
    to_.add(sums);
    to_.add(biases);
    return {};
  }

  const safetensors& from_;
  const model_shape& shape_;
  std::size_t width_ = shape_.width;
  model_file_writer& to_;
};

result<model_file_writer> read_saved_model(const fs::path& folder) {
  GITMEM_TRY(const auto shape, read_shape(folder));
  GITMEM_CHECK(check_pooling(folder));
  GITMEM_TRY(auto file, start_with_tokeniser(folder, shape));
  if (!storage::stamp_of(folder / "model.safetensors"))
    return fail(errc::invalid, "it has no model.safetensors");
  GITMEM_TRY(const auto tensors, safetensors::open(folder / "model.safetensors"));
  GITMEM_CHECK(weights_converter{tensors, shape, file}.run());
  return file;
}

}  // namespace

result<void> convert_model(const fs::path& folder, const fs::path& path) {
  auto file = read_saved_model(folder);
  if (!file)
    return fail(file.error().code, "the model in {} cannot be used: {}", folder.string(),
                file.error().message);
  return std::move(*file).store(path);
}

}  // namespace gitmem::encoder
