#include "pipeline/encoder/models.hpp"

#include <cstdlib>

#include <fcntl.h>

#include "messages/base/id.hpp"
#include "pipeline/encoder/conversion.hpp"
#include "pipeline/encoder/encoder_cache.hpp"
#include "storage/os/http.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::encoder {
namespace {

constexpr std::string_view publisher = "sentence-transformers/";
constexpr std::chrono::minutes longest_silence{1};
constexpr std::chrono::minutes kept_open_for{1};

result<void> download_file(const std::string& url, const published_file& wanted,
                           const fs::path& path, const download_order& order) {
  GITMEM_TRY(const auto file, storage::open_file(path, O_WRONLY | O_CREAT | O_TRUNC));
  std::size_t received = 0;
  result<void> written;
  const auto response = storage::download(
      {.url = url, .timeout = longest_silence, .is_cancelled = order.is_cancelled},
      [&](std::string_view piece) {
        order.reached(received += piece.size());
        written = storage::write_all(file, piece, path);
        return written && received <= wanted.size;
      });
  GITMEM_CHECK(written);
  if (!response && received <= wanted.size)
    return fail(response.error().code, "cannot download {}: {}", url, response.error().message);
  if (response && !response->is_success())
    return fail(errc::io, "cannot download {}: the server answered {}", url, response->status);
  GITMEM_TRY(const auto stored, storage::mapped_file::open(path));
  if (sha256_hex(stored.bytes()) != wanted.sha256)
    return fail(errc::invalid, "{} does not have the expected checksum, so it was not kept", url);
  return {};
}

result<void> download_files(const published_model& model, const fs::path& folder,
                            const download_order& order) {
  std::size_t done = 0;
  auto of_one = order;
  of_one.reached = [&](std::size_t bytes) { order.reached(done + bytes); };
  for (const auto& file : model.files) {
    GITMEM_CHECK(download_file(format("{}/{}{}/resolve/{}/{}", hub_address(), publisher, model.name,
                                      model.revision, file.path),
                               file, folder / file.path, of_one));
    done += file.size;
  }
  return {};
}

tl::unexpected<error> with_remedy(const error& cause, const std::string& name) {
  const auto* published = find_published(name);
  const auto remedy = published == nullptr
                          ? "`gitmem model get FOLDER` takes it from its folder"
                          : format("`gitmem model get {}` downloads it", published->nickname);
  if (cause.code == errc::not_found)
    return fail(errc::refused, "the model {} is not on this machine; {}", one_line(name), remedy);
  return fail(errc::refused, "the model {} cannot be used: {}; {} again", one_line(name),
              cause.message, remedy);
}

}  // namespace

std::size_t published_model::size() const {
  std::size_t sum = 0;
  for (const auto& file : files)
    sum += file.size;
  return sum;
}

const std::vector<published_model>& published_models() {
  static const std::vector<published_model> models{
      {"all-MiniLM-L6-v2",
       "english",
       "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
       {{"config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
        {"sentence_bert_config.json", 53,
         "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"},
        {"vocab.txt", 231'508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
        {"model.safetensors", 90'868'376,
         "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"}}},
      {"paraphrase-multilingual-MiniLM-L12-v2",
       "multilingual",
       "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
       {{"config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
        {"sentence_bert_config.json", 53,
         "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"},
        {"sentencepiece.bpe.model", 5'069'051,
         "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"},
        {"model.safetensors", 470'641'600,
         "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"}}}};
  return models;
}

const published_model* find_published(std::string_view name) {
  for (const auto& model : published_models())
    if (contains(strings{lower(model.name), std::string{model.nickname},
                         lower(format("{}{}", publisher, model.name))},
                 lower(name)))
      return &model;
  return nullptr;
}

fs::path model_path(const config::home& home, std::string_view name) {
  const auto* published = find_published(name);
  return home.models() /
         (percent_encoded(published != nullptr ? published->name : name) + ".model");
}

std::string hub_address() {
  const char* mirror = std::getenv("HF_ENDPOINT");
  return std::string{mirror != nullptr && *mirror != '\0' ? trim(mirror, "/ ")
                                                          : "https://huggingface.co"};
}

result<void> download_model(const published_model& model, const config::home& home,
                            const download_order& order) {
  const auto lock = storage::lock_file(home.models() / "download.lock", std::chrono::seconds{0});
  if (!lock)
    return lock.error().code == errc::timeout
               ? fail(errc::refused, "another `gitmem model get` is downloading; wait for it")
               : fail(lock.error());
  const auto folder = home.models() / "download";
  auto done = download_files(model, folder, order).and_then([&] {
    return convert_model(folder, model_path(home, model.name));
  });
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  return done;
}

result<std::shared_ptr<const sentence_encoder>> chosen_encoder(const workspace& where) {
  static encoder_cache cache{kept_open_for};
  const auto name = where.settings.of<config::embedding_settings>().chosen_model();
  auto opened = cache.get(model_path(where.home, name));
  if (!opened)
    return with_remedy(opened.error(), name);
  return opened;
}

result<std::uint32_t> checksum_of_chosen(const workspace& where) {
  const auto name = where.settings.of<config::embedding_settings>().chosen_model();
  const auto opened = model_file::open(model_path(where.home, name));
  if (!opened)
    return with_remedy(opened.error(), name);
  return opened->header.checksum;
}

}  // namespace gitmem::encoder
