#pragma once

#include "pipeline/facts/edits.hpp"
#include "storage/index/memory.hpp"

/// The Markdown summaries that are made of the facts.
namespace gitmem::dream::finish {

/// The head of a repo's active, shared facts as the edits will leave them, the most trusted first.
/// Summaries draw on these alone, so that their cost does not grow with the store.
result<std::vector<fact>> leading_facts(const storage::memory& memory,
                                        const facts::fact_edits& edits, repo_kind repo,
                                        const workspace& where);

/// The facts that `MEMORY.md` quotes.
struct hot_tier {
  std::vector<fact> facts;
  std::size_t tokens = 0;
};
hot_tier choose_hot_tier(const std::vector<fact>& leading, const config::settings& settings);

/// Whether two derived files differ in nothing but their time and session count.
bool says_the_same(std::string_view left, std::string_view right);
/// Writes a derived file, unless it would say the same.
void put_if_changed(const repo_ref& repo, const std::string& path, std::string content,
                    std::vector<operation>& writes);

/// One repo's edits, and the writes that bring its `MEMORY.md`, manifest and layers up to them.
result<std::vector<operation>> edits_with_summaries(const facts::fact_edits& edits, repo_kind repo,
                                                    const storage::memory& memory,
                                                    const workspace& where);

}  // namespace gitmem::dream::finish
