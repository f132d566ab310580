#include "storage/index/memory.hpp"

#include <algorithm>
#include <functional>

#include "storage/index/reader.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline index {

struct memory::indexes {
  std::vector<index_reader> readers;  ///< The project's before the user's.

  template <class Read>
  auto collect(std::optional<repo_kind> only, Read read) const
      -> result<std::invoke_result_t<Read, const index_reader&>> {
    std::invoke_result_t<Read, const index_reader&> all;
    for (const auto& reader : readers) {
      if (only && reader.repo().kind != *only)
        continue;
      auto found = std::invoke(read, reader);
      GITMEM_CHECK(reader.status());
      append_all(all, std::move(found));
    }
    return all;
  }
};

result<memory> memory::open(const workspace& where) {
  GITMEM_TRY(auto readers, open_indexes(where));
  memory opened;
  opened.indexes_ = std::make_shared<indexes>(indexes{std::move(readers)});
  return opened;
}

result<std::vector<fact>> memory::facts(const fact_query& query,
                                        std::optional<repo_kind> only) const {
  GITMEM_TRY(auto found, indexes_->collect(only, [&](const index_reader& reader) {
    return reader.facts(query);
  }));
  // Each repo's facts are in order already.
  const auto users =
      std::ranges::find(found, repo_kind::user, [](const fact& item) { return item.place.repo; });
  std::inplace_merge(found.begin(), users, found.end(), [&](const fact& a, const fact& b) {
    if (query.order == fact_order::most_trusted_first)
      return schema::rank_of(a) > schema::rank_of(b);
    return query.order == fact_order::oldest_first ? a.created < b.created : a.created > b.created;
  });
  keep_first(found, query.limit.value_or(found.size()));
  return found;
}

result<fact> memory::find(std::string_view id_or_part) const {
  constexpr std::size_t most_named = 5;
  const std::string wanted{trim(id_or_part, " \t\r\n[]")};
  if (wanted.empty())
    return fail(errc::invalid, "the fact's id is empty; `gitmem view --list` shows the ids");
  GITMEM_TRY(auto found, facts({.state = standing::any, .id = wanted, .with_secrets = true}));
  if (found.empty()) {
    GITMEM_TRY(found, facts({.state = standing::any,
                             .id_part = wanted,
                             .with_secrets = true,
                             .limit = most_named}));
  }
  if (found.empty())
    return fail(errc::not_found, "no fact has the id '{}'; `gitmem view --list` shows the ids",
                shorten(one_line(wanted), 60));
  strings ids;
  for (const auto& item : found)
    add_once(ids, item.id);
  if (ids.size() > 1)
    return fail(errc::invalid, "'{}' is part of several ids, such as {}; give more of it",
                one_line(wanted), one_line(join(ids, ", ")));
  const auto active = std::ranges::find_if(found, is_active);
  return std::move(active == found.end() ? found.front() : *active);
}

result<std::vector<note>> memory::notes() const {
  return indexes_->collect(std::nullopt, &index_reader::notes);
}

result<std::vector<file_totals>> memory::totals(repo_kind repo) const {
  return indexes_->collect(repo, &index_reader::totals);
}

result<std::vector<unreadable>> memory::problems() const {
  return indexes_->collect(std::nullopt, &index_reader::problems);
}

bool index_is_current(const repo_ref& repo) {
  if (!is_folder(repo.root))
    return true;
  const auto reader = index_reader::open(repo);
  return reader && reader->is_current();
}

}  // namespace gitmem::storage::inline index
