#include "pipeline/recall/search.hpp"

#include "pipeline/facts/eligibility.hpp"
#include "pipeline/recall/cross_project.hpp"
#include "pipeline/recall/entry_ranking.hpp"
#include "pipeline/recall/meaning.hpp"
#include "pipeline/recall/snippets.hpp"
#include "pipeline/recall/topic_links.hpp"
#include "pipeline/recall/turn_ranking.hpp"
#include "pipeline/redact/typed_text.hpp"
#include "pipeline/text/spelling.hpp"
#include "storage/codec/notes.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t entries_read_at_least = 60;
constexpr std::size_t entry_snippet_bytes = 400;
constexpr std::size_t turn_snippet_bytes = 240;

bool is_in_time(timestamp time, const search_request& request) {
  return time >= request.since.value_or(timestamp::min()) &&
         time < request.before.value_or(timestamp::max());
}

bool is_by_agent(std::string_view tool, const search_request& request) {
  return request.agent.empty() || lower(tool) == lower(request.agent);
}

bool is_wanted(const storage::entry& item, const search_request& request, timestamp now) {
  const auto* held = std::get_if<fact>(&item);
  if (held == nullptr) {
    const auto& written = std::get<note>(item);
    return !request.kind && !request.scope && is_in_time(written.updated, request) &&
           (request.agent.empty() || contains(written.loaded_by, lower(request.agent)));
  }
  return (!request.kind || held->kind == request.kind) &&
         (!request.scope || held->place.scope == request.scope) &&
         (is_by_agent(held->from.tool, request) ||
          contains(held->corroborating_tools, lower(request.agent))) &&
         is_in_time(held->created, request) && held->expires.value_or(timestamp::max()) > now;
}

entry_hit describe(ranked_entry found, const text::query& asked, const workspace& where) {
  if (auto* held = std::get_if<fact>(&found.item))
    redact::clean_typed_text(*held);
  entry_hit described{{found.score, found.relevance}};
  described.text = storage::schema::own_text(found.item);
  if (const auto* written = std::get_if<note>(&found.item))
    described.text += storage::condition_of(*written);
  described.excerpt = make_snippet(described.text, asked, entry_snippet_bytes);
  std::visit(overloaded{[&](const fact& held) {
                          described.id = held.id;
                          described.topic = held.place.topic;
                          described.strength = held.strength;
                          described.stale = found.index->repo().root == where.repo().root &&
                                            facts::is_stale(held, where);
                        },
                        [&](const note& held) {
                          described.id = held.id;
                          described.topic = name(held.kind);
                        }},
             found.item);
  described.item = std::move(found.item);
  return described;
}

turn_hit describe(const ranked_turn& found, const text::query& asked, const workspace&) {
  const auto at = storage::schema::address_of(found.turn.row);
  return {{found.score, found.relevance, make_snippet(found.turn.text, asked, turn_snippet_bytes)},
          found.session.id,
          found.session.tool,
          at.event,
          at.role,
          found.turn.time};
}

bool is_anothers_private(const ranked_entry& found, const workspace& where) {
  const auto project = slug_of(found.index->repo());
  return !project.empty() && project != where.project.slug && is_private(found.item);
}

/// Sessions are committed, and none is private.
bool is_anothers_private(const ranked_turn& /*found*/, const workspace& /*where*/) {
  return false;
}

/// Ranks the query as it was typed and, if that finds nothing, as it may have been meant.
template <class Hit, class Rank>
result<std::vector<Hit>> search(const search_request& request, const workspace& where,
                                storage::corpus corpus, Rank rank) {
  GITMEM_TRY(const auto stores, request.projects.empty() ? storage::open_indexes(where)
                                                         : open_projects(request.projects, where));
  for (const auto& index : stores)
    index.freeze();
  auto asked = text::parse_search(request.text, where);
  text::split_unknown_words(asked, stores, corpus);
  auto ranked = rank(stores, asked);
  if (ranked.empty() && asked.phrases.empty() && text::allow_typos(asked, stores, corpus))
    ranked = rank(stores, asked);
  if constexpr (std::same_as<Hit, entry_hit>)
    if (!request.meaning.empty())
      ranked = fuse_with_meaning(
          std::move(ranked), request.meaning, stores,
          [&](const storage::entry& item) { return is_wanted(item, request, where.now); }, where);
  for (const auto& index : stores)
    GITMEM_CHECK(index.status());
  std::vector<Hit> hits;
  for (auto& found : ranked)
    if (hits.size() < request.limit && !is_anothers_private(found, where)) {
      const auto project = slug_of(found.index->repo());
      hits.emplace_back(describe(std::move(found), asked, where)).project = project;
    }
  return hits;
}

result<std::vector<turn_hit>> search_transcripts(const search_request& request,
                                                 const workspace& where,
                                                 decltype(rank_turns) rank) {
  const auto wanted = [&](const storage::indexed_session& session) {
    return is_by_agent(session.tool, request) && is_in_time(session.started, request);
  };
  return search<turn_hit>(request, where, storage::corpus::turns,
                          [&](text::indexes stores, const text::query& asked) {
                            return rank(stores, asked, request.limit, wanted);
                          });
}

}  // namespace

result<std::vector<entry_hit>> search_entries(const search_request& request,
                                              const workspace& where) {
  const auto wanted = [&](const storage::entry& item) {
    return is_wanted(item, request, where.now);
  };
  return search<entry_hit>(
      request, where, storage::corpus::entries,
      [&](text::indexes stores, const text::query& asked) {
        auto ranked =
            rank_entries(stores, asked, {std::max(request.limit, entries_read_at_least)}, wanted);
        if (asked.phrases.empty())
          follow_topics(ranked, request.text, stores, wanted);
        return ranked;
      });
}

result<std::vector<turn_hit>> search_turns(const search_request& request, const workspace& where) {
  return search_transcripts(request, where, rank_turns);
}

result<std::vector<turn_hit>> search_sessions(const search_request& request,
                                              const workspace& where) {
  return search_transcripts(request, where, rank_sessions);
}

}  // namespace gitmem::recall
