#include "pipeline/recall/asides.hpp"

#include "config/clients.hpp"
#include "messages/base/id.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/recall/prompt_match.hpp"
#include "pipeline/recall/rendering.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/shell/purpose.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t prompts_between_requests = 10;
constexpr int failures_of_a_stubborn_command = 3;
constexpr std::size_t candidates_compared = 32;
constexpr std::size_t bytes_compared_of_a_prompt = 600;
constexpr std::size_t longest_fact_of_a_notice = 100;

/// The prompts since the last request to save, in all of a project's sessions, as a file's size.
class request_pace {
 public:
  explicit request_pace(const workspace& where)
      : file_{where.repo().root / "local/said/since-request"} {
    if (const auto stamp = storage::stamp_of(file_))
      prompts_ = static_cast<std::size_t>(stamp->size);
  }

  void count_prompt() {
    if (!is_due() && storage::append_to_file(file_, "."))
      ++prompts_;
  }
  bool is_due() const { return prompts_ >= prompts_between_requests; }
  void restart() const { std::ignore = storage::replace_file(file_, ""); }

 private:
  fs::path file_;
  std::size_t prompts_ = prompts_between_requests;
};

/// The earlier words that the prompt has again, unless a fact says them in a sentence by now.
std::string repeated_instruction(const selection& block, session_log& told) {
  std::vector<fact> near;
  for (const auto& each : block.chosen())
    if (each.item)
      near.push_back(*each.item);
  for (const auto& miss : block.misses())
    if (miss.unsaid.item && miss.unsaid.project.empty())
      near.push_back(*miss.unsaid.item);
  append_all(near, block.stores.front().facts({.state = storage::standing::draft,
                                               .order = storage::fact_order::newest_first,
                                               .limit = candidates_compared}));
  if (near.empty())
    return "";
  const text::statement asked{
      request_in(head_bytes(block.asked.prompt, bytes_compared_of_a_prompt))};
  std::string repeated;
  for (const auto& item : near) {
    const bool is_quotation = facts::sessions_quoted(item.text) > 0;
    if ((!is_quotation && !is_active(item)) ||
        !facts::asks_again(asked, text::statement{facts::point_of(item.text)}))
      continue;
    if (!is_quotation)
      return "";
    if (repeated.empty() && item.kind == fact_kind::rule && !facts::rests_on_a_model(item) &&
        !told.has_met(item.id) && !item.support.empty() &&
        !item.support.front().session.ends_with(block.asked.session)) {
      repeated = facts::point_of(item.text);
      told.meet(item.id);
    }
  }
  return repeated;
}

/// Counts a command's failures in the session. Returns the command if it has now worked after
/// several.
std::string solved_command(const cue& asked, session_log& told) {
  const auto commands = shell::parse(asked.command);
  const auto goal = std::ranges::find_if(commands, shell::is_goal);
  if (goal == commands.end())
    return "";
  auto core = shell::core_of(*goal);
  keep_first(core, 2);
  const auto command = join(core, " ");
  const auto mark = [&](int failures) { return format("{} failed {}", command, failures); };
  int failures = 0;
  while (failures < failures_of_a_stubborn_command && told.has_met(mark(failures + 1)))
    ++failures;
  if (asked.when == moment::failure || shell::shows_failure(asked.output)) {
    told.meet(mark(std::min(failures + 1, failures_of_a_stubborn_command)));
    return "";
  }
  if (failures < failures_of_a_stubborn_command || told.has_met(command + " solved"))
    return "";
  told.meet(command + " solved");
  return command;
}

}  // namespace

std::string request_to_save(const selection& block, session_log& told) {
  const auto& asked = block.asked;
  if (!block.where.settings.of<config::notice_settings>().asks_to_save || block.budget() == 0)
    return "";
  if (asked.when == moment::session_start)
    return block.chosen().empty()
               ? ""
               : "Save a lasting rule or a hard-won fix, in one sentence, with gitmem's remember.";
  if (!asked.is_attended || asked.session.empty() || block.stores.empty() ||
      block.stores.front().repo().kind != repo_kind::project)
    return "";
  std::string request;
  if (asked.when == moment::prompt) {
    request_pace pace{block.where};
    pace.count_prompt();
    if (const auto words = pace.is_due() ? repeated_instruction(block, told) : ""; !words.empty())
      request =
          format("The user has asked \"{}\" in earlier sessions too. If that is meant to last,",
                 inert(words));
  } else if (asked.when == moment::failure || asked.when == moment::after_tool) {
    if (const auto command = solved_command(asked, told);
        !command.empty() && request_pace{block.where}.is_due())
      request = format(
          "`{}` works again after several failures. If the cause could catch the next agent,",
          inert(command));
  }
  if (request.empty())
    return "";
  request_pace{block.where}.restart();
  return request + " save it in one sentence with gitmem's remember.";
}

std::string take_notice(const selection& block) {
  const auto& asked = block.asked;
  const auto* caller = config::find_client(asked.client);
  if (!asked.is_attended || caller == nullptr || !caller->shows_messages ||
      !block.where.has_project() ||
      (asked.when != moment::prompt && asked.when != moment::session_start))
    return "";
  const auto file = block.where.repo().root / config::layout::just_learned;
  const auto ids = storage::read_file(file);
  // Of parallel sessions, the one that removes the file tells.
  if (std::error_code gone;
      !ids || !fs::remove(file, gone) ||
      !block.where.settings.of<config::notice_settings>().tells_what_was_learned)
    return "";
  std::vector<remark> learned;
  for (const auto id : split(*ids, "\n"))
    if (auto found = active_fact(block.stores, id, reason::digest))
      learned.push_back(std::move(*found));
  if (learned.empty())
    return "";
  return format(
      "gitmem learned: {}{} To take it back: gitmem forget {}",
      shorten(one_line(learned.back().text), longest_fact_of_a_notice),
      learned.size() > 1 ? format(" (and {} more; `gitmem` lists them)", learned.size() - 1) : "",
      short_id(learned.back().id));
}

}  // namespace gitmem::recall
