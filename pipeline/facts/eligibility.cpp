#include "pipeline/facts/eligibility.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "pipeline/facts/anchors.hpp"
#include "pipeline/facts/trust.hpp"
#include "pipeline/scorer/lasting.hpp"
#include "pipeline/text/phrase.hpp"
#include "storage/os/files.hpp"

namespace gitmem::facts {
namespace {

constexpr std::size_t largest_searched_file = std::size_t{8} << 20;

bool is_vouched_for(const fact& item) {
  return is_confirmed(item) || item.verified > verification::corroborated || !item.guard.empty();
}

/// Whole, so that the script `test` is not found in `test:unit`.
bool has_name(std::string_view content, std::string_view name) {
  const auto continues = [&](std::size_t at) {
    return at < content.size() && (std::isalnum(content[at] & 0xFF) != 0 || content[at] == '_');
  };
  for (auto at = content.find(name); at != std::string_view::npos; at = content.find(name, at + 1))
    if ((at == 0 || !continues(at - 1) || name.starts_with('"')) &&
        (!continues(at + name.size()) || name.ends_with('"')))
      return true;
  return false;
}

}  // namespace

std::string as_quotation(std::string_view words, fact_kind kind, std::size_t sessions) {
  return format("{} in {}: \"{}\"", kind == fact_kind::rule ? "Asked" : "Said",
                counted(sessions, "session"), trim(words, " ."));
}

std::string_view point_of(std::string_view text) {
  const auto opens = text.find(": \"");
  const bool is_quotation = (text.starts_with("Asked in ") || text.starts_with("Said in ")) &&
                            opens != std::string_view::npos && text.ends_with('"');
  const auto begin = opens + std::string_view{": \""}.size();
  return is_quotation && begin < text.size() ? text.substr(begin, text.size() - begin - 1) : text;
}

std::size_t sessions_quoted(std::string_view text) {
  std::size_t count = 0;
  if (point_of(text) != text)
    std::from_chars(text.begin() + text.find(" in ") + 4, text.end(), count);
  return count;
}

bool is_candidate(const fact& draft) {
  // All but the first were given by earlier releases.
  return draft.place.shelf == fact_shelf::drafts &&
         contains(names("may_be_one_off", "from_a_brief", "skips_a_check", "unproven"),
                  tag::reason_among(draft.tags)) &&
         is_dreamed(draft);
}

bool is_dreamed_by_an_earlier_release(const fact& item) {
  const auto& by = item.from.extracted_by;
  return (by.starts_with("dream:") || by == "native:session-heuristic") && !is_vouched_for(item);
}

bool is_dreamed(const fact& item) {
  const auto& by = item.from.extracted_by;
  return is_dreamed_by_an_earlier_release(item) ||
         ((by.starts_with(stated_prefix) || by.starts_with(seen_prefix) ||
           by.starts_with(model_prefix)) &&
          !is_vouched_for(item));
}

bool is_open_to_models(const fact& item) {
  const bool surely_lasts = item.from.extracted_by.starts_with(stated_prefix) &&
                            (text::reaches_ahead.in(item.text) || item.support.size() > 1);
  return is_dreamed(item) && !item.anchor && !surely_lasts;
}

bool has_earned_its_place(const fact& item) {
  if (!is_dreamed_by_an_earlier_release(item) || rests_on_a_model(item))
    return true;
  if (item.kind == fact_kind::code)
    return true;  // Its anchor is checked each time.
  // The dream reads the old sessions again, and takes over the commands and fixes that hold.
  const bool is_a_statement = !item.kind || item.kind == fact_kind::rule ||
                              item.kind == fact_kind::environment ||
                              item.kind == fact_kind::decision;
  const bool is_a_persons = item.source == source_type::user_prompt || !item.kind;
  std::string_view words = item.text;
  if (constexpr std::string_view label = "Decided: "; words.starts_with(label))
    words.remove_prefix(label.size());
  return is_a_statement && is_a_persons &&
         scorer::lasting_kind_of(text::passage{std::string{words}}, scorer::score_of(words));
}

bool has_needed(std::string_view need, const fs::path& checkout) {
  const auto mark = need.find('#');
  const auto file = checkout / need.substr(0, mark);
  if (mark == std::string_view::npos)
    return storage::stamp_of(file) || storage::is_folder(file);
  const auto content = storage::read_file(file, largest_searched_file);
  return content && has_name(*content, need.substr(mark + 1));
}

bool is_stale(const fact& item, const workspace& where) {
  const auto& checkout = where.project.checkout;
  if (item.place.repo != repo_kind::project)
    return false;
  if (item.anchor)
    return is_stale(check_anchor(*item.anchor, checkout));
  return !item.cues.needs.empty() && storage::is_folder(checkout) &&
         !std::ranges::all_of(item.cues.needs,
                              [&](const std::string& need) { return has_needed(need, checkout); });
}

}  // namespace gitmem::facts
