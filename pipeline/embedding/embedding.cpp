#include "pipeline/embedding/embedding.hpp"

#include "pipeline/embedding/sources.hpp"
#include "pipeline/recall/meaning.hpp"
#include "pipeline/recall/turns/meaning.hpp"
#include "storage/os/lock.hpp"

namespace gitmem::embedding {
namespace {

/// A worker that is silent for half an hour counts as hung.
constexpr std::chrono::minutes longest_embedding{20};

/// A purge deletes the vector files, and work that began before it must not bring them back.
class purge_watch {
 public:
  explicit purge_watch(const repo_ref& repo)
      : ledger_{repo.root / config::layout::purged_sessions}, before_{storage::stamp_of(ledger_)} {}

  /// Returns whether it has deleted the file.
  bool discard_if_purged(const fs::path& vectors) const {
    std::error_code absent;
    return storage::stamp_of(ledger_) != before_ && fs::remove(vectors, absent);
  }

 private:
  fs::path ledger_;
  std::optional<file_stamp> before_;
};

/// The work of one request, on one vector file after another.
class embedding_run {
 public:
  embedding_run(const embed_request& request, const workspace& where, const embedding_watch& watch,
                embed_report& report)
      : request_{request}, where_{where}, watch_{watch}, report_{report} {}

  result<void> update(embedded_kind kind, const repo_ref& repo) {
    using namespace std::chrono_literals;
    const auto path = recall::vectors_path(repo, kind, report_.query.space, settings_);
    const auto current_at = fs::path{path}.replace_extension("state");
    const auto width = storage::quantise(report_.query.vector).codes.size();
    const auto state = state_of(kind, repo);
    if (const auto stored = storage::vector_file::open(path);
        !state.empty() &&
        config::read_small_file(current_at) == format("{} {}", state, stored.labels().size()) &&
        (width == 0 || stored.labels().empty() || stored.width() == width)) {
      report_.covered += stored.labels().size();
      return {};
    }
    const bool may_skip = is_awaited() || request_.in_passing;
    const auto lock = storage::lock_file(fs::path{path}.replace_extension("lock"),
                                         may_skip ? 0min : longest_embedding / 4);
    if (!lock && is_awaited())
      ++report_.missing;  // Another job is still embedding it.
    if (!lock)
      return may_skip ? result<void>{} : fail(lock.error());

    const purge_watch purges{repo};
    GITMEM_TRY(const auto listed, list_sources(kind, repo, where_));
    vector_update file{path, width};
    take_in(listed.sources, file);
    GITMEM_CHECK(listed.status());
    GITMEM_TRY(const auto stored, file.store());
    if (purges.discard_if_purged(path))
      return {};
    report_.covered += stored.covered;
    report_.missing += stored.missing;
    return state.empty()
               ? result<void>{}
               : storage::replace_file(
                     current_at, stored.missing == 0 ? format("{} {}", state, stored.covered) : "");
  }

 private:
  using clock = std::chrono::steady_clock;

  bool is_awaited() const { return !request_.query.empty(); }

  /// Each file gets its first batch, so that what is new is found whatever else is waiting. A
  /// search waits for no second call to a server.
  bool may_go_on() const {
    const std::chrono::seconds patience{settings_.runs_in_engine() ? settings_.timeout_seconds : 0};
    return report_.problem.empty() &&
           (!is_awaited() || batches_of_file_ == 0 || clock::now() < began_ + patience);
  }

  void take_in(const std::vector<text_source>& sources, vector_update& file) {
    batches_of_file_ = 0;
    for (auto left = sources.size(); const auto& source : sources) {
      --left;
      if (file.keep(source))
        continue;
      if (source.version == 0 || may_go_on())
        file.read(source);
      else
        file.pass_over();
      while (file.lacking() >= providers::texts_of_a_batch && may_go_on())
        fetch_batch(file, left);
    }
    if (file.lacking() > 0 && may_go_on())
      fetch_batch(file, 0);
  }

  void fetch_batch(vector_update& file, std::size_t sources_left) {
    watch_.reached(report_.embedded, report_.embedded + file.lacking() + sources_left);
    const auto sent =
        file.fetch_batch({.is_awaited = is_awaited(), .is_cancelled = watch_.is_cancelled}, where_);
    ++batches_of_file_;
    report_.embedded += sent.value_or(0);
    if (!sent)
      report_.problem = sent.error().message;
    else if (clock::now() > began_ + longest_embedding)
      report_.problem = format("it stopped after {} minutes", longest_embedding.count());
  }

  const embed_request& request_;
  const workspace& where_;
  const embedding_watch& watch_;
  embed_report& report_;
  const config::embedding_settings& settings_ = where_.settings.of<config::embedding_settings>();
  clock::time_point began_ = clock::now();
  std::size_t batches_of_file_ = 0;
};

result<std::vector<float>> embed_query(const embed_request& request, const workspace& where,
                                       const embedding_watch& watch) {
  const auto text = contains(request.kinds, embedded_kind::turns)
                        ? recall::without_speakers(request.query, where)
                        : request.query;
  GITMEM_TRY(auto vectors, providers::embed({.texts = {text},
                                             .is_query = true,
                                             .is_awaited = true,
                                             .is_cancelled = watch.is_cancelled},
                                            where));
  return std::move(vectors.front());
}

}  // namespace

bool keeps_vectors(const workspace& where) {
  return recall::is_hybrid(where) && providers::vector_space(where);
}

result<embed_report> update_vectors(const embed_request& request, const workspace& where,
                                    const embedding_watch& watch) {
  embed_report report;
  GITMEM_TRY(report.query.space, providers::vector_space(where));
  if (!request.query.empty()) {
    GITMEM_TRY(report.query.vector, embed_query(request, where, watch));
  }
  embedding_run run{request, where, watch, report};
  for (std::size_t n = 0; n < names_of(embedded_kind{}).size(); ++n)
    for (const auto kind = static_cast<embedded_kind>(n);
         const auto& repo : storage::repos_of(where))
      if ((request.kinds.empty() || contains(request.kinds, kind)) &&
          recall::is_embedded(kind, where) &&
          (kind == embedded_kind::entries || repo.kind == repo_kind::project))
        if (const auto updated = run.update(kind, repo); !updated && report.problem.empty())
          report.problem = updated.error().message;
  return report;
}

text::meanings meanings_of_instructions(const strings& texts, const workspace& where) {
  if (!recall::is_hybrid(where) ||
      !where.settings.of<config::embedding_settings>().runs_in_engine())
    return {};
  const auto space = providers::vector_space(where);
  if (!space)
    return {};
  const auto path = storage::vectors_path(where.repo(), "instructions", *space);
  const purge_watch purges{where.repo()};
  vector_update file{path, 0};
  file.read({.read = [&] {
    std::vector<row_text> rows;
    for (const auto& text : texts)
      rows.push_back({std::ssize(rows), text});
    return rows;
  }});
  while (file.lacking() > 0)
    if (!file.fetch_batch({}, where))
      return {};
  text::meanings found;
  const auto stored = file.store() ? storage::vector_file::open(path) : storage::vector_file{};
  purges.discard_if_purged(path);
  for (std::size_t n = 0; n < stored.labels().size(); ++n)
    found.emplace(stored.labels()[n].text_hash, stored.at(n));
  return found;
}

}  // namespace gitmem::embedding
