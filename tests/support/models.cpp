#include "tests/support/models.hpp"

#include <random>

#include "frontends/engine_client/address.hpp"
#include "pipeline/encoder/models.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::test {

fs::path published_model_file(std::string_view nickname) {
  const config::home cache{engine_client::engine_program().parent_path().parent_path() / "models"};
  const auto lock = must(storage::lock_file(cache.root / "lock", std::chrono::minutes{15}));
  auto path = encoder::model_path(cache, nickname);
  if (!encoder::model_file::open(path))
    must(encoder::download_model(*encoder::find_published(nickname), cache, {}));
  return path;
}

void save_tiny_model(const fs::path& folder, unsigned seed) {
  constexpr std::size_t width = 64;
  write(folder / "vocab.txt", "[PAD]\r\n[UNK]\r\n[CLS]\r\n[SEP]\r\ncart\r\n##s\r\norder\r\n.\r\n");
  write(folder / "config.json", R"({"model_type": "bert", "hidden_act": "gelu", "vocab_size": 8,
    "hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2,
    "max_position_embeddings": 16})");

  std::mt19937 random{seed};
  json::members table;
  std::string data;
  const auto add = [&](const std::string& name, const std::vector<json>& shape) {
    const auto start = data.size();
    for (auto n = shape.front().count() * (shape.size() == 1 ? 1 : width); n > 0; --n) {
      const auto value = std::normal_distribution<float>{0, 0.3F}(random);
      data.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    table.emplace_back(name, json::object({{"dtype", "F32"},
                                           {"shape", json::array(shape)},
                                           {"data_offsets", json::array({start, data.size()})}}));
  };
  add("embeddings.word_embeddings.weight", {8, width});
  add("embeddings.position_embeddings.weight", {16, width});
  add("embeddings.token_type_embeddings.weight", {2, width});
  const std::string layer = "encoder.layer.0.";
  for (const auto& norm : strings{"embeddings.", layer + "attention.output.", layer + "output."})
    for (const auto* part : {"LayerNorm.weight", "LayerNorm.bias"})
      add(norm + part, {width});
  for (const auto* linear : {"attention.self.query", "attention.self.key", "attention.self.value",
                             "attention.output.dense", "intermediate.dense", "output.dense"}) {
    add(layer + linear + ".weight", {width, width});
    add(layer + linear + ".bias", {width});
  }
  const auto header = json::object(table).dump();
  const std::uint64_t size = header.size();
  write(folder / "model.safetensors",
        std::string{reinterpret_cast<const char*>(&size), sizeof size} + header + data);
}

}  // namespace gitmem::test
