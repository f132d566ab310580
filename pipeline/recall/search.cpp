#include "pipeline/recall/search.hpp"

#include "pipeline/facts/eligibility.hpp"
#include "pipeline/recall/cross_project.hpp"
#include "pipeline/recall/entry_ranking.hpp"
#include "pipeline/recall/meaning.hpp"
#include "pipeline/recall/snippets.hpp"
#include "pipeline/recall/topic_links.hpp"
#include "pipeline/redact/typed_text.hpp"
#include "pipeline/text/spelling.hpp"
#include "storage/codec/notes.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t entries_read_at_least = 60;
constexpr std::size_t entry_snippet_bytes = 400;

bool is_wanted(const storage::entry& item, const search_request& request, timestamp now) {
  const auto* held = std::get_if<fact>(&item);
  if (held == nullptr) {
    const auto& written = std::get<note>(item);
    return !request.kind && !request.scope && request.covers(written.updated) &&
           (request.agent.empty() || contains(written.loaded_by, lower(request.agent)));
  }
  return (!request.kind || held->kind == request.kind) &&
         (!request.scope || held->place.scope == request.scope) &&
         (request.takes_agent(held->from.tool) ||
          contains(held->corroborating_tools, lower(request.agent))) &&
         request.covers(held->created) && held->expires.value_or(timestamp::max()) > now;
}

entry_hit describe(ranked_entry found, const text::query& asked, const workspace& where) {
  if (auto* held = std::get_if<fact>(&found.item))
    redact::clean_typed_text(*held);
  entry_hit described{{found.score, found.relevance}};
  described.cosine = found.cosine;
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

bool is_anothers_private(const ranked_entry& found, const workspace& where) {
  const auto project = slug_of(found.index->repo());
  return !project.empty() && project != where.project.slug && is_private(found.item);
}

}  // namespace

result<std::vector<entry_hit>> search_entries(const search_request& request,
                                              const workspace& where) {
  GITMEM_TRY(const auto stores, request.projects.empty() ? storage::open_indexes(where)
                                                         : open_projects(request.projects, where));
  for (const auto& index : stores)
    index.freeze();
  const auto wanted = [&](const storage::entry& item) {
    return is_wanted(item, request, where.now);
  };
  auto asked = text::parse_search(request.text, where);
  auto ranked = text::rank_as_meant(asked, text::terms_of_all(stores), [&](const auto& words) {
    auto found =
        rank_entries(stores, words, {std::max(request.limit, entries_read_at_least)}, wanted);
    if (words.phrases.empty())
      follow_topics(found, request.text, stores, wanted);
    return found;
  });
  if (!request.meaning.empty())
    ranked = fuse_with_meaning(std::move(ranked), request.meaning, stores, wanted, where);
  for (const auto& index : stores)
    GITMEM_CHECK(index.status());
  std::vector<entry_hit> hits;
  for (auto& found : ranked)
    if (hits.size() < request.limit && !is_anothers_private(found, where)) {
      const auto project = slug_of(found.index->repo());
      hits.emplace_back(describe(std::move(found), asked, where)).project = project;
    }
  return hits;
}

}  // namespace gitmem::recall
