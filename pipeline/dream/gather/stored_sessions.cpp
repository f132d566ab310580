#include "config/limits.hpp"
#include "pipeline/dream/gather/sources.hpp"
#include "storage/codec/candidates.hpp"
#include "storage/os/files.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::dream::gather {
namespace {

/// A dream starts again if another ends meanwhile, so a backlog is taken in parts.
constexpr std::uint64_t most_bytes_a_dream = 48 * limits::mb;
/// Of other sessions than its own. With more waiting, a turn leaves them all.
constexpr std::uint64_t most_bytes_beside_a_turn = 2 * limits::mb;
/// After a turn, only the end of a session of this size is read.
constexpr std::uint64_t long_session = 256 * limits::kb;

void keep_to_turn(std::vector<session_file>& news, const strings& own) {
  const auto is_another = [&](const session_file& file) { return !contains(own, file.id); };
  std::uint64_t bytes = 0;
  for (const auto& file : news)
    bytes += is_another(file) ? file.stamp.size : 0;
  if (bytes > most_bytes_beside_a_turn)
    std::erase_if(news, is_another);
}

void keep_first_part(std::vector<session_file>& news) {
  auto end = news.begin();
  for (std::uint64_t bytes = 0; end != news.end() && bytes < most_bytes_a_dream; ++end)
    bytes += end->stamp.size;
  news.erase(end, news.end());
}

}  // namespace

void take_sessions(gathered& dream, watermarks& marks, const selection& wanted) {
  const auto repo = dream.where.repo();
  auto& news = dream.sessions = storage::list_sessions(repo);
  if (!storage::stamp_of(repo.root / storage::candidates_file) && !wanted.only)
    for (const auto& file : news)
      marks.repeat(file.id);
  std::erase_if(news, [&](const session_file& file) { return !marks.is_news(file); });
  const auto waiting = news.size();
  if (wanted.of_turn)
    keep_to_turn(news, *wanted.of_turn);
  else if (!dream.request.dry_run && !wanted.only)
    keep_first_part(news);
  dream.leaves_sessions = news.size() < waiting;
  if (dream.leaves_sessions)
    marks.leave_some();

  for (const auto& file : news) {
    if (marks.is_repeated(file.id))
      dream.read_before.insert(file.id);
    const bool is_read_in_parts = wanted.of_turn && file.stamp.size >= long_session;
    if (const auto size = storage::size_before_growth(repo, file, marks.seal_of(file.id));
        size && is_read_in_parts)
      dream.dreamed_bytes.emplace(file.id, *size);
    marks.advance(file, is_read_in_parts ? storage::seal_of(repo, file) : "");
  }
}

}  // namespace gitmem::dream::gather
