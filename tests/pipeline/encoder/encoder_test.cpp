#include <cmath>
#include <numeric>
#include <random>

#include <hwy/targets.h>

#include "pipeline/encoder/conversion.hpp"
#include "pipeline/encoder/encoder_cache.hpp"
#include "tests/support/models.hpp"

namespace gitmem::encoder {
namespace {

using namespace std::chrono_literals;
using test::has;
using test::must;

template <class T>
std::vector<T> numbers_in(const json& list) {
  std::vector<T> numbers;
  for (const auto& each : list.items())
    numbers.push_back(static_cast<T>(*each.number()));
  return numbers;
}

double cosine_of(const std::vector<float>& one, const std::vector<float>& other) {
  const auto dot = [](const auto& left, const auto& right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
  };
  REQUIRE(one.size() == other.size());
  return dot(one, other) / std::sqrt(dot(one, one) * dot(other, other));
}

TEST_CASE("tokens and vectors are those of sentence-transformers") {
  const auto reference =
      must(json::parse(test::read(test::source_path("tests/pipeline/encoder/reference.json"))));
  REQUIRE(reference.entries().size() == 2);
  for (const auto& [nickname, cases] : reference.entries()) {
    const auto path = test::published_model_file(nickname);
    const auto file = must(model_file::open(path));
    const auto words = must(tokeniser::make(file.header.tokeniser, file.tokeniser_definition));
    strings texts;
    for (const auto& each : cases.items())
      texts.push_back(each["text"].text());
    const auto vectors = must(sentence_encoder::open(path)).encode(texts);
    for (std::size_t n = 0; const auto& each : cases.items()) {
      INFO(path, ": ", texts[n]);
      CHECK(words->tokens_of(texts[n], file.header.shape.most_tokens) ==
            numbers_in<int>(each["tokens"]));
      CHECK(cosine_of(vectors[n++], numbers_in<float>(each["thousandths"])) >= 0.99);
    }
  }
}

TEST_CASE("a vector depends neither on its batch nor on the processor's instructions") {
  const auto model = must(sentence_encoder::open(test::published_model_file("english")));
  const strings texts{"ok", "Never use floats for money, and store prices as cents in each table.",
                      "Which port does the staging database listen on?"};
  const auto together = model.encode(texts);
  for (std::size_t n = 0; n < texts.size(); ++n)
    CHECK(model.encode(std::span{texts}.subspan(n, 1)).front() == together[n]);
  CHECK(model.encode({}).empty());

  // A better target has a lower bit.
  for (auto left = hwy::SupportedTargets(); (left &= left - 1) != 0;) {
    hwy::SetSupportedTargetsForTest(left);
    const auto vectors = model.encode(texts);
    for (std::size_t n = 0; n < texts.size(); ++n)
      CHECK(cosine_of(vectors[n], together[n]) >= 0.998);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("any bytes become tokens that the model has") {
  std::mt19937 random{1};
  for (const auto* nickname : {"english", "multilingual"}) {
    const auto file = must(model_file::open(test::published_model_file(nickname)));
    const auto words = must(tokeniser::make(file.header.tokeniser, file.tokeniser_definition));
    for (int round = 0; round < 300; ++round) {
      std::string bytes(random() % 400, '\0');
      std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
      const auto tokens = words->tokens_of(bytes, 32);
      REQUIRE((tokens.size() >= 2 && tokens.size() <= 32));
      REQUIRE(std::cmp_less(std::ranges::max(tokens), file.header.shape.vocabulary));
    }
  }
}

struct tiny_model {
  test::temp_folder root;
  fs::path folder = root.path() / "tiny";
  fs::path path = root.path() / "tiny.model";

  tiny_model() {
    test::save_tiny_model(folder);
    must(convert_model(folder, path));
  }

  void replace(const std::string& file, std::string_view from, std::string_view to) const {
    test::write(folder / file, replace_all(test::read(folder / file), from, to));
  }
};

TEST_CASE_FIXTURE(tiny_model, "a folder that cannot be used is refused with the cause") {
  const auto before = test::read(path);
  std::string cause;
  SUBCASE("another architecture") {
    replace("config.json", "bert", "mpnet");
    cause = "model_type is \"mpnet\"";
  }
  SUBCASE("odd sizes") {
    replace("config.json", "\"hidden_size\": 64", "\"hidden_size\": 60");
    cause = "sizes";
  }
  SUBCASE("another pooling") {
    test::write(folder / "1_Pooling/config.json", R"({"pooling_mode_cls_token": true})");
    cause = "pooling";
  }
  SUBCASE("a further layer") {
    test::write(folder / "modules.json", R"([{"type": "sentence_transformers.models.Dense"}])");
    cause = "Dense";
  }
  SUBCASE("half floats") {
    replace("model.safetensors", "F32", "F16");
    cause = "F16";
  }
  SUBCASE("a clone without its large files") {
    test::write(folder / "model.safetensors", "version https://git-lfs.github.com/spec/v1\n");
    cause = "git lfs pull";
  }
  SUBCASE("weights that end early") {
    fs::resize_file(folder / "model.safetensors", 50'000);
    cause = "cut short";
  }
  SUBCASE("no tokeniser") {
    fs::remove(folder / "vocab.txt");
    cause = "vocab.txt";
  }
  const auto converted = convert_model(folder, path);
  REQUIRE_FALSE(converted);
  CHECK(converted.error().message == has{cause});
  CHECK(test::read(path) == before);
}

TEST_CASE_FIXTURE(tiny_model, "a changed byte or a lost end is noticed, wherever it is") {
  const auto whole = test::read(path);
  must(sentence_encoder::open(path));
  for (std::size_t at = 0; at < whole.size(); at += at < 64 ? 1 : 997) {
    auto changed = whole;
    changed[at] ^= 1;
    for (const auto& content : {changed, whole.substr(0, at)}) {
      test::write(path, content);
      fs::last_write_time(path, fs::last_write_time(path) - std::chrono::seconds{at + 1});
      const auto opened = sentence_encoder::open(path);
      REQUIRE_FALSE(opened);
      CHECK(opened.error().code == errc::damaged);
    }
  }
}

TEST_CASE_FIXTURE(tiny_model, "a model stays open until its file changes") {
  encoder_cache cache{1h};
  const auto first = must(cache.get(path));
  CHECK(must(cache.get(path)) == first);
  test::save_tiny_model(folder, 2);
  must(convert_model(folder, path));
  fs::last_write_time(path, fs::last_write_time(path) + 1s);
  CHECK(must(cache.get(path))->encode(strings{"carts"}) != first->encode(strings{"carts"}));
}

TEST_CASE_FIXTURE(tiny_model, "a model that nobody asks for is closed") {
  encoder_cache cache{1ms};
  for (int round = 0; round < 2; ++round) {
    const std::weak_ptr held = must(cache.get(path));
    // The limit only ends a test that would never end.
    for (int tries = 0; tries < 6000 && !held.expired(); ++tries)
      std::this_thread::sleep_for(10ms);
    CHECK(held.expired());
  }
}

}  // namespace
}  // namespace gitmem::encoder
