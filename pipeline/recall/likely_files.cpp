#include "pipeline/recall/likely_files.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "pipeline/text/scoring.hpp"
#include "pipeline/text/vocabulary.hpp"
#include "storage/index/terms.hpp"

namespace gitmem::recall {
namespace {

// A logistic regression, fitted to the opening requests of the tuning projects. The signs of
// meaning were fitted with the others held fixed.
constexpr double file_bias = -5.38;
constexpr file_signs file_weights{0.2,  0.31, 0.12, 1.5,   0.25,  0.48, 0.97, 0.53, 0.86, 0.67,
                                  0.25, 0.83, 0.76, -0.59, -0.14, 0.14, 0.43, 0.53, 0.13};

constexpr std::size_t most_request_terms = 32;
constexpr std::size_t like_episodes_read = 12;
constexpr std::size_t like_commits_read = 25;
constexpr std::size_t like_files_read = 25;
constexpr std::size_t latest_episodes_read = 40;
constexpr std::size_t latest_commits_read = 80;
constexpr std::size_t most_files_looked_at = 40;
constexpr double usual_file_size = 8000;
/// What each step back leaves of an episode's or a commit's weight.
constexpr double fading_of_episodes = 0.75;
constexpr double fading_of_commits = 0.85;

class file_tally {
 public:
  /// The more files share a weight, the less it says of each.
  void spread(file_sign sign, const strings& paths, double weight) {
    for (const auto& path : paths)
      of(path, sign) += weight / std::sqrt(static_cast<double>(paths.size()));
  }
  double& of(const std::string& path, file_sign sign) {
    return signs_[path][static_cast<std::size_t>(sign)];
  }
  bool empty() const { return signs_.empty(); }
  std::map<std::string, file_signs> take() && { return std::move(signs_); }

 private:
  std::map<std::string, file_signs> signs_;
};

double squared_share(double score, double best) {
  return (score / best) * (score / best);
}

void count_like_work(const request_context& asked, const storage::history_index& history,
                     file_tally& tally) {
  const auto length = std::sqrt(static_cast<double>(asked.terms.size()));
  for (const auto& [item, score] : asked.like_work) {
    const auto share = squared_share(score, asked.like_work.front().score);
    tally.spread(file_sign::edited_for_like_work, item.edited, share);
    tally.spread(file_sign::read_for_like_work, item.read, share);
    for (const auto& path : item.edited) {
      auto& likest = tally.of(path, file_sign::edited_for_likest_work);
      likest = std::max(likest, score / length);
    }
  }
  const auto commits = history.paths_of_best_commits(asked.terms, like_commits_read);
  for (const auto& [paths, score] : commits)
    tally.spread(file_sign::in_like_commits, paths, squared_share(score, commits.front().score));
  const auto files = history.paths_of_best_files(asked.terms, like_files_read);
  for (const auto& [paths, score] : files) {
    tally.spread(file_sign::words_against_best, paths, squared_share(score, files.front().score));
    tally.spread(file_sign::words, paths, score / length);
  }
}

void count_near_work(const request_context& asked, file_tally& tally) {
  for (const auto& [item, cosine] : asked.near_work)
    tally.spread(file_sign::edited_for_near_work, item.edited, std::pow(2 * cosine, 4));
  for (const auto& [paths, cosine] : asked.near_files)
    tally.spread(file_sign::near_to_request, paths, std::pow(2 * cosine, 4));
}

void count_recent_work(const request_context& asked, const storage::history_index& history,
                       const workspace& where, file_tally& tally) {
  double weight = 1;
  if (asked.episodes)
    for (const auto& item :
         asked.episodes->find({.until = where.now, .limit = latest_episodes_read})) {
      tally.spread(file_sign::edited_lately, item.edited, weight);
      tally.spread(file_sign::edited_often, item.edited, 1);
      tally.spread(file_sign::read_lately, item.read, weight);
      weight *= fading_of_episodes;
    }
  weight = 1;
  for (const auto& [paths, score] : history.paths_of_latest_commits(latest_commits_read)) {
    tally.spread(file_sign::committed_lately, paths, weight);
    tally.spread(file_sign::committed_often, paths, 1);
    weight *= fading_of_commits;
  }
}

double share_named(std::string_view name, const strings& terms) {
  const auto own = storage::terms_of(name);
  const auto shared = std::ranges::count_if(own, [&](auto& term) { return contains(terms, term); });
  return static_cast<double>(shared) / static_cast<double>(std::max<std::size_t>(own.size(), 1));
}

double chance_of(const file_signs& signs) {
  return 1 / (1 + std::exp(-std::inner_product(signs.begin(), signs.end(), file_weights.begin(),
                                               file_bias)));
}

likely_file weigh_file(std::string path, file_signs signs, const request_context& asked) {
  const auto& terms = asked.terms;
  const auto set = [&](file_sign sign, double value) {
    signs[static_cast<std::size_t>(sign)] = value;
  };
  for (auto& each : signs)
    each = std::log1p(each);
  const auto name_start = path.rfind('/') + 1;
  const auto name = std::string_view{path}.substr(name_start);
  set(file_sign::name_in_request, share_named(name.substr(0, name.rfind('.')), terms));
  set(file_sign::folder_in_request,
      share_named(std::string_view{path}.substr(0, name_start), terms));
  set(file_sign::meaning_is_known, asked.near_work.empty() && asked.near_files.empty() ? 0 : 1);
  set(file_sign::is_document, name.ends_with(".md") ? 1 : 0);
  set(file_sign::is_test, contains(lower(path), "test") || contains(name, ".spec.") ? 1 : 0);
  return {std::move(path), chance_of(signs), 0, signs};
}

}  // namespace

bool is_kept_by_routine(std::string_view path) {
  const auto file = lower(path.substr(path.rfind('/') + 1));
  return file.ends_with(".lock") || contains(file, "-lock.") || file == "go.sum" ||
         std::ranges::any_of(names("changelog", "readme", "claude.md", "agents.md"),
                             [&](std::string_view start) { return file.starts_with(start); });
}

request_context::request_context(std::string_view request, const workspace& where)
    : episodes{where.has_project() ? storage::episode_index::open(where.repo()) : std::nullopt} {
  storage::visit_tokens(request, [&](const storage::token& each) {
    if (terms.size() < most_request_terms && each.term.size() > 1 &&
        !text::is_stop_word(request.substr(each.begin, each.end - each.begin)))
      add_once(terms, each.term);
  });
  if (episodes)
    like_work = episodes->best(terms, where.now, like_episodes_read);
}

double request_context::share_in(std::string_view text) const {
  std::set<std::string> own;
  storage::visit_tokens(text, [&](const storage::token& each) { own.emplace(each.term); });
  const auto total = static_cast<double>(episodes ? episodes->count() : 0) + 1;
  double covered = 0;
  double whole = 0;
  for (const auto& term : terms) {
    const auto holders = std::max<std::size_t>(episodes ? episodes->holders(term) : 0, 1);
    const auto weight = text::rarity(static_cast<double>(holders), total);
    whole += weight;
    covered += own.contains(term) ? weight : 0;
  }
  return terms.empty() ? 0 : covered / whole;
}

std::vector<likely_file> likely_files(const request_context& asked,
                                      const storage::history_index& history, const workspace& where,
                                      std::size_t limit) {
  file_tally tally;
  count_like_work(asked, history, tally);
  count_near_work(asked, tally);
  if (tally.empty())
    return {};
  count_recent_work(asked, history, where, tally);
  std::vector<likely_file> ranked;
  for (const auto& [path, signs] : std::move(tally).take())
    if (!is_kept_by_routine(path))
      ranked.push_back(weigh_file(path, signs, asked));
  std::ranges::stable_sort(ranked, std::greater{}, &likely_file::chance);
  double all_chances = 0;
  for (const auto& each : ranked)
    all_chances += each.chance;
  // Only the likelier files are looked at on disk.
  keep_first(ranked, std::max(limit, most_files_looked_at));
  for (auto& each : ranked) {
    const auto stamp = storage::stamp_of(where.project.checkout / each.path);
    each.signs.back() =
        stamp ? std::log(static_cast<double>(stamp->size + 1) / usual_file_size) : 0;
    all_chances -= std::exchange(each.chance, stamp ? chance_of(each.signs) : 0);
    all_chances += each.chance;
  }
  for (auto& each : ranked)
    each.share = each.chance / all_chances;
  std::erase_if(ranked, [](const likely_file& each) { return each.chance == 0; });
  std::ranges::stable_sort(ranked, std::greater{}, &likely_file::chance);
  keep_first(ranked, limit);
  return ranked;
}

}  // namespace gitmem::recall
