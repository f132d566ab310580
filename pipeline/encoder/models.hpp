#pragma once

#include <array>
#include <functional>

#include "config/workspace.hpp"
#include "pipeline/encoder/encoder.hpp"

/// The models of a home: which can be downloaded, and where they are kept.
namespace gitmem::encoder {

struct published_file {
  std::string_view path;
  std::size_t size = 0;
  std::string_view sha256;
};

/// A model of sentence-transformers on the Hugging Face hub, at one commit.
struct published_model {
  std::string_view name;
  std::string_view nickname;
  std::string_view revision;
  std::vector<published_file> files;

  std::size_t size() const;
};

/// The default first.
const std::vector<published_model>& published_models();
/// By either name, in any letter case, and with or without `sentence-transformers/`.
const published_model* find_published(std::string_view name);

/// Whether it is there or not.
fs::path model_path(const config::home& home, std::string_view name);

/// Its address, or that of the mirror which `HF_ENDPOINT` names, as for Hugging Face's own clients.
std::string hub_address();

struct download_order {
  std::function<bool()> is_cancelled = [] { return false; };
  std::function<void(std::size_t bytes)> reached = [](std::size_t) {};
};

/// Checks every file against its checksum. After a failure, nothing of the download is left.
result<void> download_model(const published_model& model, const config::home& home,
                            const download_order& order);

/// The model that the settings name, or how to get it. A process holds on to it for a minute.
result<std::shared_ptr<const sentence_encoder>> chosen_encoder(const workspace& where);
/// Tells that model from any other, without the cost of its tokeniser.
result<std::uint32_t> checksum_of_chosen(const workspace& where);

}  // namespace gitmem::encoder
