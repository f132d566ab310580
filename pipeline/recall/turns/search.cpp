#include "pipeline/recall/turns/search.hpp"

#include "pipeline/recall/cross_project.hpp"
#include "pipeline/recall/snippets.hpp"
#include "pipeline/recall/turns/meaning.hpp"
#include "pipeline/text/spelling.hpp"

namespace gitmem::recall::inline turns {
namespace {

constexpr std::size_t snippet_bytes = 240;

result<std::vector<storage::turn_index>> open_turn_indexes(const search_request& request,
                                                           const workspace& where) {
  GITMEM_TRY(const auto repos, request.projects.empty() ? storage::repos_of(where)
                                                        : repos_to_search(request.projects, where));
  std::vector<storage::turn_index> stores;
  for (const auto& repo : repos) {
    GITMEM_TRY(auto index, storage::turn_index::open(repo));
    stores.push_back(std::move(index));
  }
  return stores;
}

result<std::vector<turn_hit>> search(const search_request& request, const workspace& where,
                                     decltype(rank_turns) rank) {
  GITMEM_TRY(const auto stores, open_turn_indexes(request, where));
  const auto wanted = [&](const storage::indexed_session& session) {
    return request.takes_agent(session.tool) && request.covers(session.started);
  };
  auto asked = text::parse_search(request.text, where);
  const auto near = nearest_turns(request.meaning, stores, wanted, where);
  // Where meaning joins in, this only settles how the words were meant.
  auto ranked = text::rank_as_meant(asked, text::terms_of_all(stores), [&](const auto& words) {
    return rank(stores, words, {}, near.empty() ? request.limit : 1, wanted);
  });
  if (!near.empty())
    ranked = rank(stores, asked, near, request.limit, wanted);
  std::vector<turn_hit> hits;
  for (const auto& found : ranked) {
    const auto at = storage::address_of(found.row);
    hits.push_back(
        {{found.score, found.relevance, make_snippet(found.said.text, asked, snippet_bytes),
          slug_of(found.index->repo())},
         found.session->id(),
         found.session->tool,
         at.event,
         at.role,
         found.said.time});
  }
  return hits;
}

}  // namespace

result<std::vector<turn_hit>> search_turns(const search_request& request, const workspace& where) {
  return search(request, where, rank_turns);
}

result<std::vector<turn_hit>> search_sessions(const search_request& request,
                                              const workspace& where) {
  return search(request, where, rank_sessions);
}

}  // namespace gitmem::recall::inline turns
