#include "pipeline/embedding/sources.hpp"

#include "pipeline/recall/history_meaning.hpp"
#include "pipeline/recall/meaning.hpp"
#include "pipeline/recall/turns/meaning.hpp"
#include "storage/code_index/history_schema.hpp"

namespace gitmem::embedding {
namespace {

/// Of files and of commits. A larger project would keep the processor busy for an hour.
constexpr std::size_t most_of_a_history = 20'000;

template <class Index>
source_list sources_in(const std::shared_ptr<Index>& index) {
  return {.status = [index] { return index->status(); }};
}

result<source_list> entry_sources(const repo_ref& repo, const workspace& where) {
  GITMEM_TRY(auto opened, storage::index_reader::open(repo));
  const auto index = std::make_shared<storage::index_reader>(std::move(opened));
  auto list = sources_in(index);
  list.sources.push_back({.read = [index, &where] {
    using storage::schema::key_type;
    std::vector<row_text> texts;
    for (const auto type : {key_type::active, key_type::note})
      for (const auto row : index->rows_with(type))
        if (const auto item = index->entry_at(row))
          texts.push_back(
              {row, recall::embedded_text(*item, where.settings.of<config::embedding_settings>())});
    return texts;
  }});
  return list;
}

result<source_list> episode_sources(const repo_ref& repo) {
  auto opened = storage::episode_index::open(repo);
  if (!opened && storage::stamp_of(repo.root / storage::episodes_file))
    return fail(errc::damaged, "the index of episodes is out of date; run `gitmem rebuild-index`");
  if (!opened)
    return source_list{};
  const auto index = std::make_shared<storage::episode_index>(std::move(*opened));
  auto list = sources_in(index);
  for (const auto& [id, fingerprint] : index->fingerprints())
    list.sources.push_back({stable_hash(format("{} {}", id, fingerprint)), [index, session = id] {
                              std::vector<row_text> texts;
                              for (const auto& item : index->find({.session = session}))
                                for (auto& text : recall::embedded_texts(item))
                                  texts.push_back({recall::row_of(item), std::move(text)});
                              return texts;
                            }});
  std::ranges::reverse(list.sources);  // An id starts with its date.
  return list;
}

result<source_list> history_sources(storage::history_corpus corpus, const repo_ref& repo) {
  GITMEM_TRY(auto opened, storage::history_index::open(repo));
  const auto index = std::make_shared<storage::history_index>(std::move(opened));
  auto list = sources_in(index);
  const auto settings = index->fingerprint();
  for (const auto& [number, version] : index->versions(corpus, most_of_a_history))
    list.sources.push_back(
        {stable_hash(format("{} {} {}", number, version, settings)), [index, corpus, row = number] {
           return std::vector<row_text>{{row, corpus == storage::history_corpus::files
                                                  ? recall::embedded_text(index->file_at(row))
                                                  : recall::embedded_text(index->commit_at(row))}};
         }});
  return list;
}

std::vector<row_text> typed_texts(const storage::turn_index& index,
                                  const storage::indexed_session& session) {
  std::vector<storage::row_id> rows;
  std::vector<std::size_t> events;
  for (auto row = index.turn_from(session, 0); row;
       row = index.turn_from(session, storage::address_of(*row).event + 1))
    if (const auto at = storage::address_of(*row); at.role == event_role::user) {
      rows.push_back(*row);
      events.push_back(at.event);
    }
  std::vector<row_text> texts;
  auto said = index.texts_of(session, events);
  for (std::size_t n = 0; n < rows.size(); ++n)
    for (auto& text : recall::embedded_texts(said[events[n]]))
      texts.push_back({rows[n], std::move(text)});
  return texts;
}

result<source_list> turn_sources(const repo_ref& repo) {
  GITMEM_TRY(auto opened, storage::turn_index::open(repo));
  const auto index = std::make_shared<storage::turn_index>(std::move(opened));
  source_list list;
  for (const auto& session : index->sessions())
    if (session.user_terms > 0)
      list.sources.push_back({stable_hash(format("{} {} {} {}", session.id(), session.number,
                                                 session.size.rows, session.size.terms)),
                              [index, &session] { return typed_texts(*index, session); }});
  std::ranges::reverse(list.sources);
  return list;
}

}  // namespace

std::string state_of(embedded_kind kind, const repo_ref& repo) {
  if (kind == embedded_kind::turns)
    return "";
  const auto database =
      repo.root / (kind == embedded_kind::entries    ? config::layout::index
                   : kind == embedded_kind::episodes ? storage::episodes_file
                                                     : storage::history_schema::file);
  std::string state = "stamps";
  for (const auto* suffix : {"", "-wal"})
    // A reader leaves an empty log behind, which is no change.
    if (const auto stamp = storage::stamp_of(database.native() + suffix); stamp && stamp->size > 0)
      state += format(" {} {}", stamp->size, stamp->modified_ns);
  return state;
}

result<source_list> list_sources(embedded_kind kind, const repo_ref& repo, const workspace& where) {
  switch (kind) {
    case embedded_kind::entries:
      return entry_sources(repo, where);
    case embedded_kind::episodes:
      return episode_sources(repo);
    case embedded_kind::files:
      return history_sources(storage::history_corpus::files, repo);
    case embedded_kind::commits:
      return history_sources(storage::history_corpus::commits, repo);
    case embedded_kind::turns:
      break;
  }
  return turn_sources(repo);
}

}  // namespace gitmem::embedding
