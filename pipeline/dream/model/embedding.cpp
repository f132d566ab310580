#include "pipeline/dream/model/embedding.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "pipeline/dream/gather/watermarks.hpp"
#include "pipeline/providers/embed.hpp"
#include "pipeline/recall/meaning.hpp"
#include "storage/index/vectors.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::dream::model {
namespace {

/// A worker that is silent for half an hour counts as hung.
constexpr std::chrono::minutes longest_embedding{20};

/// Changes with every write to the index.
std::string index_state(const repo_ref& repo) {
  const auto file = (repo.root / config::layout::index).string();
  return format("{} {}", gather::state_of(storage::stamp_of(file).value_or(file_stamp{})),
                gather::state_of(storage::stamp_of(file + "-wal").value_or(file_stamp{})));
}

/// One repo's vectors, while they are brought up to its index.
class vector_update {
 public:
  vector_update(const storage::index_reader& index, const fs::path& path, std::size_t width,
                const config::embedding_settings& settings)
      : stored_{storage::vector_file::open(path)}, width_{width == 0 ? stored_.width() : width} {
    // Another width under the same name is another model.
    for (std::size_t n = 0; n < stored_.labels().size() && stored_.width() == width_; ++n)
      positions_.emplace(stored_.labels()[n].text_hash, n);
    for (const auto type : {storage::schema::key_type::active, storage::schema::key_type::note})
      for (const auto row : index.rows_with(type))
        if (const auto item = index.entry_at(row))
          want(row, recall::embedded_text(*item, settings));
  }

  std::size_t lacking() const { return texts_.size() - asked_; }
  std::size_t wanted() const { return wanted_.size(); }

  result<std::size_t> fetch_batch(providers::embedding_order order, const workspace& where) {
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

  /// Returns how many entries have a vector. Those of texts that are gone are dropped.
  result<std::size_t> store(const fs::path& path) const {
    if (fresh_.empty() && std::ranges::equal(wanted_, stored_.labels()))
      return wanted_.size();
    storage::vector_file_writer next;
    for (const auto& label : wanted_)
      if (const auto known = positions_.find(label.text_hash); known != positions_.end())
        next.add(label, stored_.at(known->second));
      else if (const auto got = fresh_.find(label.text_hash);
               got != fresh_.end() && got->second.codes.size() == width_ && width_ > 0)
        next.add(label, got->second);
    GITMEM_CHECK(next.store(path));
    return next.labels().size();
  }

 private:
  void want(storage::row_id row, std::string text) {
    if (text.empty())
      return;
    const auto hash = stable_hash(text);
    wanted_.push_back({hash, row});
    if (!positions_.contains(hash) && fresh_.try_emplace(hash).second)
      texts_.push_back(std::move(text));
  }

  storage::vector_file stored_;
  std::size_t width_;
  std::unordered_map<std::uint64_t, std::size_t> positions_;
  std::vector<storage::vector_label> wanted_;
  strings texts_;  ///< Distinct, and without a vector.
  std::size_t asked_ = 0;
  std::unordered_map<std::uint64_t, storage::quantised> fresh_;
};

result<void> update_repo(const repo_ref& repo, const embed_request& request, const workspace& where,
                         const embedding_watch& watch, embed_report& report) {
  using namespace std::chrono_literals;
  const bool is_awaited = !request.query.empty();
  const auto& settings = where.settings.of<config::embedding_settings>();
  const auto path = recall::vectors_path(repo, settings);
  const auto current_at = fs::path{path}.replace_extension("state");
  const auto width = storage::quantise(report.query.vector).codes.size();
  const auto state = index_state(repo);
  if (const auto stored = storage::vector_file::open(path);
      config::read_small_file(current_at) == format("{} {}", state, stored.labels().size()) &&
      (width == 0 || stored.labels().empty() || stored.width() == width)) {
    report.covered += stored.labels().size();
    return {};
  }
  const bool may_skip = is_awaited || request.in_passing;
  const auto lock = storage::lock_file(path.parent_path() / "write.lock",
                                       may_skip ? 0min : longest_embedding / 4);
  if (!lock)
    return may_skip ? result<void>{} : fail(lock.error());

  GITMEM_TRY(const auto index, storage::index_reader::open(repo));
  vector_update update{index, path, width, settings};
  GITMEM_CHECK(index.status());
  const auto total = update.lacking();
  while (update.lacking() > 0 && report.problem.empty() &&
         (!is_awaited || update.lacking() == total)) {
    watch.reached(total - update.lacking(), total);
    const auto sent =
        update.fetch_batch({.is_awaited = is_awaited, .is_cancelled = watch.is_cancelled}, where);
    report.embedded += sent.value_or(0);
    if (!sent)
      report.problem = sent.error().message;
    else if (now() > where.now + longest_embedding)
      report.problem = format("it stopped after {} minutes", longest_embedding.count());
  }
  GITMEM_TRY(const auto covered, update.store(path));
  report.covered += covered;
  report.missing += update.wanted() - covered;
  return storage::replace_file(current_at,
                               covered == update.wanted() ? format("{} {}", state, covered) : "");
}

}  // namespace

bool keeps_vectors(const workspace& where) {
  return recall::is_hybrid(where) && providers::check_embedder(where);
}

result<embed_report> update_vectors(const embed_request& request, const workspace& where,
                                    const embedding_watch& watch) {
  embed_report report;
  if (!request.query.empty()) {
    auto asked = providers::embed({.texts = {request.query},
                                   .is_query = true,
                                   .is_awaited = true,
                                   .is_cancelled = watch.is_cancelled},
                                  where);
    if (!asked)
      return embed_report{.problem = asked.error().message};
    report.query.vector = std::move(asked->front());
  }
  GITMEM_CHECK(providers::check_embedder(where));
  for (const auto& repo : storage::repos_of(where))
    GITMEM_CHECK(update_repo(repo, request, where, watch, report));
  return report;
}

}  // namespace gitmem::dream::model
