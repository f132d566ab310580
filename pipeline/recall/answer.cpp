#include "messages/base/id.hpp"
#include "pipeline/recall/asides.hpp"
#include "pipeline/recall/audit.hpp"
#include "pipeline/recall/earlier_work.hpp"
#include "pipeline/recall/guards.hpp"
#include "pipeline/recall/injection.hpp"
#include "pipeline/recall/recall.hpp"
#include "pipeline/recall/rendering.hpp"
#include "pipeline/recall/sources.hpp"
#include "pipeline/recall/work_in_progress.hpp"

namespace gitmem::recall {
namespace {

/// Claude Code replaces a longer answer than 10,000 characters with a preview.
constexpr std::size_t most_bytes = 9500;
/// For the markers and the count of what was left out.
constexpr std::size_t frame_bytes = 96;

std::size_t budget_of(const cue& asked, const config::settings& settings) {
  const std::array tokens{settings.start_max_tokens,    settings.prompt_max_tokens,
                          settings.pre_tool_max_tokens, settings.pre_tool_max_tokens,
                          settings.failure_max_tokens,  settings.subagent_max_tokens};
  const auto configured =
      static_cast<std::size_t>(std::max(tokens.at(static_cast<std::size_t>(asked.when)), 0));
  return std::min(bytes_within(asked.max_tokens.value_or(configured), frame_bytes),
                  most_bytes - frame_bytes);
}

std::string label_of(const remark& said) {
  if (!said.project.empty())
    return format("From another project, {}: ", said.project);
  if (said.why == reason::work_in_progress)
    return "Work in progress: ";
  if (said.item)
    return is_open_task(*said.item) && !said.text.starts_with("Open") ? "Open task: " : "";
  switch (said.why) {
    case reason::handover:
      return format("Handover of {}: ", said.title);
    case reason::procedure:
      return format("Procedure \"{}\": ", said.title);
    case reason::artifact:
      return format("Conclusion {}: ", said.title);
    case reason::skill:
      return format("Hint of the skill {}: ", said.title);
    default:
      return said.index != nullptr ? format("From {}: ", said.title) : "";
  }
}

std::string line_of(const remark& said) {
  return format("- {}{}{}\n", inert(label_of(said) + said.text), caveats(said),
                said.item ? format(" [{}]", inert(short_id(said.id))) : "");
}

std::size_t price_as_line(const remark& next, std::span<const remark> /*others*/) {
  return line_of(next).size();
}

/// What is called for but too long for any block is better begun than left out. A procedure then
/// tells where the rest is.
void offer_shortened(selection& block) {
  const auto too_long = std::ranges::find_if(block.misses(), [&](const near_miss& miss) {
    return miss.why == omission::over_budget && miss.unsaid.project.empty() &&
           miss.unsaid.text.size() > block.budget() / 2 &&
           (miss.unsaid.why == reason::procedure || block.chosen().empty());
  });
  if (too_long == block.misses().end())
    return;
  auto begun = too_long->unsaid;
  begun.text = format("{}… (the rest is in {})", head_bytes(begun.text, block.room() / 2),
                      (block.where.repo(begun.repo).root / begun.source).string());
  block.offer_again(std::move(begun));
}

void fill(selection& block, session_log& told) {
  const auto& asked = block.asked;
  if (asked.when == moment::session_start) {
    offer_briefing(block);
    sweep_session_logs(block.where);
  } else if (asked.when == moment::subagent_start) {
    offer_open_tasks(block);
    const auto& parent = asked.parent_session.empty() ? asked.session : asked.parent_session;
    offer_working_set(block, session_log{block.where, parent}.working_set());
    offer_cued(block, strictness::unasked);
    offer_rules(block, block.room());
  } else {
    offer_cued(block, strictness::unasked);
    offer_shortened(block);
    if (asked.when == moment::prompt) {
      offer_artifacts(block, strictness::unasked);
      offer_for_request(block, told);
    } else if (is_an_edit(asked)) {
      for (const auto& path : asked.paths)
        offer_for_first_edit(block, within_checkout(path, block.where).value_or(""), told);
    }
  }
}

std::string render(const selection& block, std::string_view aside) {
  if (aside.size() >= block.room())
    aside = {};
  if (block.chosen().empty() && aside.empty())
    return "";
  auto text = format("{}\n", memory_block_start);
  for (const auto& said : block.chosen())
    text += line_of(said);
  auto left_out = count_over_budget(block);
  if (left_out > 0 && block.asked.when == moment::session_start)
    left_out = count_unplaced(block);
  if (left_out > 0)
    text += format("({} more left out; `gitmem search` finds them)\n", left_out);
  if (!aside.empty())
    text += format("({})\n", aside);
  return text.append(memory_block_end);
}

std::string refusal_of(const std::vector<remark>& rules) {
  constexpr std::size_t longest_reason = 600;
  constexpr std::size_t most_reasons = 3;
  std::string text = format("{}\nA rule in memory refuses this command:\n", memory_block_start);
  for (auto rule : std::span{rules}.first(std::min(rules.size(), most_reasons))) {
    rule.text = shorten(rule.text, longest_reason);
    text += line_of(rule);
  }
  return text.append(memory_block_end);
}

/// The indexes that can be read. One repo's damage does not silence the other.
std::vector<storage::index_reader> open_stores(const workspace& where, answer& given) {
  std::vector<storage::index_reader> stores;
  for (const auto& repo : storage::repos_of(where)) {
    auto index = storage::index_reader::open(repo);
    if (index)
      index->freeze();
    given.needs_repair = given.needs_repair || !index || !index->looks_current();
    if (index && index->status())
      stores.push_back(std::move(*index));
  }
  return stores;
}

/// A subagent starts with an empty context, whatever its parent has been told.
std::string own_session(const cue& asked) {
  const bool is_parents = asked.when == moment::subagent_start &&
                          (asked.parent_session.empty() || asked.parent_session == asked.session);
  return is_parents ? "" : asked.session;
}

}  // namespace

result<answer> answer_cue(const cue& asked, const workspace& where) {
  answer given;
  const auto stores = open_stores(where, given);
  if (asked.when == moment::before_tool)
    if (const auto rules =
            refusing_rules(asked, where, given.needs_repair ? text::indexes{} : stores);
        !rules.empty()) {
      audit(rules, asked, where);
      given.refusal = refusal_of(rules);
      return given;
    }
  // A project without a memory still hears what others have solved.
  if (stores.empty() && (asked.when == moment::session_start || given.needs_repair))
    return given;

  session_log told{where, stores.empty() ? "" : own_session(asked)};
  told.observe(asked);
  selection block{asked, where, stores, told, budget_of(asked, where.settings), price_as_line};
  fill(block, told);
  given.block = render(block, request_to_save(block, told));
  given.notice = take_notice(block);
  for (const auto& said : block.chosen())
    told.add(said);
  told.save();
  if (!asked.after_compaction)
    mark_as_having_led(block.chosen(), where);
  audit(block.chosen(), asked, where);
  given.needs_repair =
      given.needs_repair || block.found_index_behind() ||
      std::ranges::any_of(stores, [](const auto& index) { return !index.status(); });
  return given;
}

result<injection> rehearse_cue(const cue& asked, const workspace& where) {
  GITMEM_TRY(const auto stores, storage::open_indexes(where));
  if (asked.when == moment::before_tool)
    if (const auto rules = refusing_rules(asked, where, stores); !rules.empty()) {
      injection refusal{refusal_of(rules)};
      for (const auto& rule : rules)
        refusal.said.push_back({.id = rule.id, .text = rule.text, .reason = "guard"});
      return refusal;
    }
  session_log untold{where, ""};
  selection block{asked, where, stores, untold, budget_of(asked, where.settings), price_as_line};
  if (!stores.empty() || asked.when != moment::session_start)
    fill(block, untold);
  return account_of(block, render(block, request_to_save(block, untold)));
}

}  // namespace gitmem::recall
