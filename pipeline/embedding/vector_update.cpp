#include "pipeline/embedding/vector_update.hpp"

namespace gitmem::embedding {

vector_update::vector_update(fs::path path, std::size_t width)
    : path_{std::move(path)},
      stored_{storage::vector_file::open(path_)},
      width_{width == 0 ? stored_.width() : width} {
  // Another width under the same name is another model.
  const auto labels =
      stored_.labels().first(stored_.width() == width_ ? stored_.labels().size() : 0);
  positions_.reserve(labels.size());
  for (std::size_t n = 0, first = 0; n < labels.size(); ++n) {
    positions_.emplace(labels[n].text_hash, n);
    first = labels[n].source == labels[first].source ? first : n;
    if (labels[n].source != 0)
      stored_sources_[labels[n].source] = labels.subspan(first, n + 1 - first);
  }
}

bool vector_update::keep(const text_source& source) {
  const auto known = stored_sources_.find(source.version);
  if (known == stored_sources_.end())
    return false;
  wanted_.insert(wanted_.end(), known->second.begin(), known->second.end());
  return true;
}

void vector_update::read(const text_source& source) {
  for (auto& [row, text] : source.read()) {
    if (text.empty())
      continue;
    const auto hash = stable_hash(text);
    wanted_.push_back({hash, row, source.version});
    if (!positions_.contains(hash) && fresh_.try_emplace(hash).second)
      texts_.push_back(std::move(text));
  }
}

result<std::size_t> vector_update::fetch_batch(providers::embedding_order order,
                                               const workspace& where) {
  const auto batch =
      std::span{texts_}.subspan(asked_, std::min(lacking(), providers::texts_of_a_batch));
  order.texts = {batch.begin(), batch.end()};
  GITMEM_TRY(const auto vectors, providers::embed(order, where));
  for (std::size_t n = 0; n < batch.size(); ++n)
    fresh_[stable_hash(batch[n])] = storage::quantise(vectors[n]);
  asked_ += batch.size();
  if (const auto width = fresh_[stable_hash(batch.front())].codes.size();
      std::exchange(width_, width) != width)
    positions_.clear();
  return batch.size();
}

std::optional<storage::quantised> vector_update::vector_of(std::uint64_t text_hash) const {
  if (const auto known = positions_.find(text_hash); known != positions_.end())
    return stored_.at(known->second);
  const auto got = fresh_.find(text_hash);
  return got != fresh_.end() && got->second.codes.size() == width_ && width_ > 0
             ? std::optional{got->second}
             : std::nullopt;
}

result<vector_update::coverage> vector_update::store() const {
  if (fresh_.empty() && std::ranges::equal(wanted_, stored_.labels()))
    return coverage{wanted_.size(), unread_};
  std::unordered_set<std::uint64_t> unfinished;
  for (const auto& label : wanted_)
    if (!positions_.contains(label.text_hash) && !vector_of(label.text_hash))
      unfinished.insert(label.source);
  storage::vector_file_writer next;
  std::unordered_set<std::uint64_t> written;
  for (auto label : wanted_)
    if (const auto vector = vector_of(label.text_hash)) {
      label.source = unfinished.contains(label.source) ? 0 : label.source;
      next.add(label, *vector);
      written.insert(label.text_hash);
    }
  const auto covered = next.labels().size();
  // Any of the others may belong to a source that was not read.
  if (unread_ > 0)
    for (const auto& [text_hash, position] : positions_)
      if (!written.contains(text_hash))
        next.add({text_hash, storage::no_row}, stored_.at(position));
  GITMEM_CHECK(next.store(path_));
  return coverage{covered, wanted_.size() - covered + unread_};
}

}  // namespace gitmem::embedding
