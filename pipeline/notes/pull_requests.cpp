#include <map>

#include <re2/re2.h>

#include "pipeline/notes/decide.hpp"
#include "pipeline/notes/generated_paths.hpp"
#include "pipeline/notes/learning.hpp"
#include "pipeline/notes/tracked.hpp"
#include "pipeline/redact/redactor.hpp"
#include "storage/codec/notes.hpp"

namespace gitmem::notes {
namespace {

constexpr std::size_t longest_description = 4000;
constexpr std::size_t longest_pull_remark = 600;

enum class pull_state { merged, closed, changes_requested, approved, review, open };
constexpr auto names_of(pull_state) {
  return names("merged", "closed", "changes_requested", "approved", "review", "open");
}

/// A reviewer's last verdict counts, so an approval lifts their own request for changes.
pull_state state_of(const pull_request_snapshot& seen) {
  if (seen.merged || seen.closed)
    return seen.merged ? pull_state::merged : pull_state::closed;
  std::map<std::string, pull_state> verdicts;
  for (const auto& review : seen.reviews)
    if (review.state == "COMMENTED")
      verdicts.try_emplace(review.author, pull_state::review);
    else if (review.state != "PENDING")
      verdicts[review.author] =
          from_name<pull_state>(lower(review.state)).value_or(pull_state::review);
  auto state = pull_state::open;
  for (const auto& [author, verdict] : verdicts)
    state = std::min(state, verdict);
  return state;
}

strings lines_for(const std::vector<pull_request_remark>& remarks, const redact::redactor& redact) {
  strings lines;
  for (const auto& [author, state, path, text] : remarks) {
    const auto words = shorten(one_line(redact(text)), longest_pull_remark);
    const auto about = state.empty() ? path : lower(state);
    if (state != "PENDING" && (!words.empty() || (!state.empty() && state != "COMMENTED")))
      lines.push_back(
          one_line(format("{}{}{}{}", author, about.empty() ? "" : format(" ({})", about),
                          words.empty() ? "" : ": ", words)));
  }
  return lines;
}

/// As a quotation, so that none of its headings is taken for the note's.
std::string quoted_description(std::string text) {
  static const RE2 comment{R"((?s)<!--.*?-->)"};
  RE2::GlobalReplace(&text, comment, "");
  const auto shown = shorten(printable(trim(text)), longest_description);
  return shown.empty() ? ""
                       : format("## Description\n\n> {}\n\n", replace_all(shown, "\n", "\n> "));
}

strings issues_closed_by(const pull_request_snapshot& seen) {
  static const RE2 keyword{R"((?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+))"};
  const auto repository = seen.url.substr(0, seen.url.rfind("/pull/"));
  strings links;
  re2::StringPiece rest{seen.description};
  for (std::string number; RE2::FindAndConsume(&rest, keyword, &number);)
    add_once(links, format("{}/issues/{}", repository, number));
  return links;
}

}  // namespace
result<decision<note_report>> decide(const pull_request_note_request& request,
                                     const workspace& where) {
  const auto& seen = request.seen;
  GITMEM_TRY(const auto redact, redact::redactor::of(where));
  const auto clean = [&](std::string_view text) { return one_line(redact(text)); };
  const auto state = name(notes::state_of(seen));
  const auto label = format("{}#{}", seen.repository, seen.number);
  strings files;
  std::ranges::transform(seen.files, std::back_inserter(files), clean);
  auto generated = generated_paths{where.settings}.take_from(files);
  const auto reviews = notes::lines_for(seen.reviews, redact);
  const auto comments = notes::lines_for(seen.comments, redact);
  note fresh{.kind = note_kind::pull_request,
             .key = format("{}:{}", name(note_kind::pull_request), label),
             .title = format("PR {}: {}", label, clean(seen.title)),
             .body = format("{} by {} is {}.\n\n", seen.url, clean(seen.author), state) +
                     notes::quoted_description(redact(seen.description)) +
                     markdown_section("Reviews", reviews) + markdown_section("Comments", comments) +
                     markdown_section("Changed Files", files),
             .source = clean(request.source),
             .tags = {std::string{tag::untrusted}},
             .links = notes::issues_closed_by(seen),
             .status = std::string{state}};
  fresh.links.insert(fresh.links.begin(), seen.url);
  for (const auto& each : seen.labels)
    add_once(fresh.tags, clean(each));
  storage::set_field(fresh, "actor", clean(request.actor));

  const tracked_note tracked{fresh.key, where};
  auto line = format("{}, with {}, {} and {}", state, counted(files.size(), "file"),
                     counted(reviews.size(), "review"), counted(comments.size(), "comment"));
  if (const auto& earlier = tracked.earlier(); earlier && earlier->title != fresh.title)
    line += format("; it was titled \"{}\"", one_line(earlier->title));
  auto decided = tracked.replace_with(
      std::move(fresh), {"Description", "Reviews", "Comments", "Changed Files"}, line);
  decided.report.generated_files = std::move(generated);
  return unless_dry_run(request.dry_run, std::move(decided));
}

}  // namespace gitmem::notes
