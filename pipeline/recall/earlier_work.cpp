#include "pipeline/recall/earlier_work.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "messages/base/id.hpp"
#include "pipeline/recall/episode_lines.hpp"
#include "pipeline/recall/likely_files.hpp"
#include "pipeline/recall/prompt_match.hpp"
#include "pipeline/shell/output.hpp"
#include "storage/index/terms.hpp"

// What earlier work has to say to a request or to an error.
namespace gitmem::recall {
namespace {

constexpr std::size_t fewest_terms_of_a_request = 3;
constexpr std::size_t most_files_to_start_from = 5;
/// The share of all files' chances that those which are named must have.
constexpr double enough_to_point = 0.23;
constexpr double least_share_of_a_file = 0.02;
/// Of a request's words, weighed by their rarity.
constexpr double enough_to_be_alike = 0.55;
constexpr double enough_for_a_cause = 0.25;
constexpr std::size_t fewest_telling_terms = 2;
constexpr std::size_t episodes_compared = 5;
constexpr double least_share_with_edits = 0.45;

/// A commit, a review or a question is like earlier ones, which changed no file.
bool looks_like_a_chore(const request_context& asked) {
  double all = 0;
  double with_edits = 0;
  for (const auto& [item, score] : asked.like_work) {
    const auto weight = std::pow(score, 4);
    all += weight;
    with_edits += item.edited.empty() ? 0 : weight;
  }
  return asked.like_work.size() >= episodes_compared && with_edits < least_share_with_edits * all;
}

/// Recent changes alone would name files for any words, a farewell too.
bool is_about_the_project(const request_context& asked, const std::vector<likely_file>& files) {
  const auto is_named = [](const likely_file& file) {
    return file.signs[static_cast<std::size_t>(file_sign::name_in_request)] > 0;
  };
  auto known = asked.terms;
  std::erase_if(known, [&](const std::string& term) {
    return asked.episodes && asked.episodes->holders(term) == 0;
  });
  return std::ranges::any_of(files, is_named) ||
         count_shared_telling(asked.terms, known) >= fewest_telling_terms;
}

void offer_files(selection& block, const request_context& asked,
                 const storage::history_index& history) {
  strings paths;
  double share = 0;
  const auto files = likely_files(asked, history, block.where, most_files_to_start_from);
  for (const auto& file : files) {
    share += file.share;
    if (file.share >= least_share_of_a_file && !contains(block.asked.prompt, file.path))
      paths.push_back(file.path);
  }
  if (share >= enough_to_point && !paths.empty() && is_about_the_project(asked, files))
    block.offer({.why = reason::files,
                 .id = "files",
                 .text = "Files to start from, going by earlier work: " + join(paths, ", ")});
}

/// A problem comes back in other words, so less of the request needs to be in its cause.
bool offer_like_cause(selection& block, const request_context& asked,
                      const storage::history_index& history) {
  for (auto item : asked.like_work | std::views::take(episodes_compared) |
                       std::views::transform(&storage::scored_episode::item)) {
    const auto terms = storage::terms_of(item.cause);
    if (count_shared_telling(asked.terms, terms) < fewest_telling_terms ||
        asked.share_in(item.cause) < enough_for_a_cause)
      continue;
    item.next_steps.clear();
    const auto state = state_of(item, history, block.where);
    if (state != episode_state::changed)
      return block.offer(episode_remark(item, line_of_episode(item, state)));
  }
  return false;
}

/// It must show in its own line why it is like the request.
void offer_like_work(selection& block, const request_context& asked,
                     const storage::history_index& history) {
  std::vector<episode> alike;
  for (const auto& [item, score] : asked.like_work)
    if (alike.size() < episodes_compared && !item.edited.empty())
      alike.push_back(item);
  if (alike.empty() || alike.front().title.empty() || is_routine(alike.front(), alike))
    return;
  auto& item = alike.front();
  item.next_steps.clear();
  if (asked.share_in(story_of_episode(item, episode_state::current)) < enough_to_be_alike)
    return;
  if (const auto state = state_of(item, history, block.where); state != episode_state::changed)
    block.offer(episode_remark(item, line_of_episode(item, state)));
}

/// Where the code was at fault, another command's working explains nothing.
bool has_a_cure(const episode_error& failed) {
  return !failed.worked.empty() &&
         (failed.is_avoidable ? failed.worked != failed.command : !failed.edited.empty());
}

/// That it will not go away by itself is worth knowing, even with no cure.
bool is_avoidable(const episode_error& failed) {
  return failed.is_avoidable;
}

}  // namespace

void offer_for_request(selection& block, session_log& told) {
  const auto& where = block.where;
  if (!where.has_project() || told.has_met("a request") || !storage::has_history(where.repo()))
    return;
  const request_context asked{request_in(block.asked.prompt), where};
  if (asked.terms.size() < fewest_terms_of_a_request)
    return;
  told.meet("a request");
  if (const auto history = storage::history_index::open(where.repo())) {
    const bool has_a_cause = offer_like_cause(block, asked, *history);
    if (looks_like_a_chore(asked))
      return;
    offer_files(block, asked, *history);
    if (!has_a_cause)
      offer_like_work(block, asked, *history);
  }
}

void offer_earlier_cure(selection& block, std::string_view output) {
  constexpr std::size_t episodes_read = 5;
  const auto line = shell::distinct_error(output);
  const auto episodes = line.empty() || !block.where.has_project()
                            ? std::nullopt
                            : storage::episode_index::open(block.where.repo());
  if (!episodes)
    return;
  const auto key = shell::key_of_error(line);
  const auto met_in =
      episodes->find({.error = key, .until = block.where.now, .limit = episodes_read});
  for (const auto tells_enough : {has_a_cure, is_avoidable})
    for (const auto& item : met_in)
      for (const auto& failed : item.errors)
        if (failed.key == key && tells_enough(failed)) {
          block.offer({.why = reason::episode,
                       .id = "error " + key,
                       .text = line_of_error(item, failed),
                       .source = item.session});
          return;
        }
}

}  // namespace gitmem::recall
