#pragma once

#include "frontends/common/thin/shape.hpp"
#include "pipeline/recall/injection.hpp"
#include "pipeline/recall/playbooks.hpp"
#include "pipeline/recall/search.hpp"

/// The JSON of what is found by a search, and of what would be said to an agent.
namespace gitmem::inline common {

inline constexpr std::string_view match_mark = "**";

/// Null if a note was found.
inline const fact* fact_in(const recall::entry_hit& found) {
  return std::get_if<fact>(&found.item);
}

inline std::optional<timestamp> last_verified(const recall::entry_hit& found) {
  return fact_in(found) != nullptr ? fact_in(found)->last_verified : std::nullopt;
}

GITMEM_SHAPE(recall::entry_hit, ("fact_id", it.id), ("type", fact_in(it) ? "fact" : "note"), topic,
             text, ("score", rounded(it.score, 4)), ("relevance", rounded(it.relevance, 4)),
             ("marked", it.excerpt.text(match_mark)),
             ("kind", fact_in(it) ? json{fact_in(it)->kind} : json{}),
             ("scope", fact_in(it) ? json{fact_in(it)->place.scope} : json{}),
             ("strength", fact_in(it) ? json{fact_in(it)->strength} : json{}),
             ("project", or_null(it.project)), ("last_verified", last_verified(it)), stale)

/// For MCP, where each key costs an agent tokens.
struct short_hit_view : recall::entry_hit {
  std::string shown_text() const {
    constexpr std::size_t longest = 600;
    return (stale ? "[stale] " : "") + shorten(one_line(text), longest);
  }
};
GITMEM_SHAPE(short_hit_view, ("fact_id", it.id), topic, ("text", it.shown_text()), strength,
             ("last_verified", last_verified(it)), ("project", or_null(it.project)))

GITMEM_SHAPE(recall::turn_hit, ("session_id", it.session), event, role,
             ("score", rounded(it.score, 4)), ("relevance", rounded(it.relevance, 4)),
             ("snippet", it.excerpt.text()), ("marked", it.excerpt.text(match_mark)), agent,
             project, ("ts", it.time))

GITMEM_SHAPE(recall::verdict, ("fact_id", it.id), text, score, reason, fidelity,
             ("skill", or_null(it.skill)), ("omission", or_null(it.omission)))
GITMEM_SHAPE(recall::injection, ("content", it.block), said, near_misses)

struct shim_view {
  std::string content;
  std::optional<fs::path> path;
};
GITMEM_SHAPE(shim_view, content, path)

GITMEM_SHAPE(recall::remark, ("fact_id", it.id), text)

struct skill_view : recall::skill_contents {
  const recall::skill& tested;
  std::size_t estimated_tokens = 0;
};
GITMEM_SHAPE(skill_view, ("name", it.tested.name), ("title", it.tested.title),
             ("version", it.tested.version), ("status", it.tested.status),
             ("scope", it.tested.repo), estimated_tokens, facts, hints, missing_paths,
             blocked_paths, ("unsupported_directives", it.unsupported))

}  // namespace gitmem::inline common
