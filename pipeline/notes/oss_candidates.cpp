#include "pipeline/notes/oss_candidates.hpp"

#include <re2/re2.h>

#include "pipeline/notes/credentials.hpp"
#include "pipeline/notes/decide.hpp"
#include "pipeline/notes/learning.hpp"
#include "pipeline/notes/tracked.hpp"
#include "pipeline/redact/screen.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/codec/notes.hpp"

namespace gitmem::notes {
namespace {

constexpr std::size_t most_candidate_fields = 200;

template <named_enum Choice>
Choice take_choice(fields& from, std::string_view key) {
  const auto typed = one_line(replace_all(replace_all(lower(from.text(key)), "_", " "), "-", " "));
  for (const auto each : all_of<Choice>())
    if (lower(name(each)) == typed)
      return each;
  const auto words = names_of(Choice{});
  from.reject(key, format("{}must be one of {}", typed.empty() ? "is missing, and " : "",
                          join({words.begin(), words.end()}, ", ")));
  return {};
}

std::string take_repository(fields& from) {
  static const RE2 form{
      R"((?:(?:\w+://)?(?:[^/@]+@)?[\w-]+\.[\w.-]+[:/])?(\w[\w-]*/[\w.-]+?)(?:\.git)?(?:/.*)?)"};
  std::string repository;
  if (!RE2::FullMatch(lower(from.text("repository")), form, &repository))
    from.reject("repository", "must be there, as owner/name or the repository's URL");
  return repository;
}

std::size_t take_issue_number(fields& from) {
  std::size_t number = 0;
  if (!RE2::FullMatch(from.text("issue_number"), R"(#?0*([1-9]\d{0,8})(?:\.0)?)", &number))
    from.reject("issue_number", "must be there, as a whole number from 1");
  return number;
}

result<oss_candidate> without_credentials(oss_candidate given, const workspace& where) {
  GITMEM_TRY(auto check, credential_check::create(where));
  const auto clean = [&](std::string_view field, std::string& text) {
    text = one_line(check(field, text));
  };
  clean("verdict_reason", given.reason);
  clean("issue_title", given.title);
  clean("issue_url", given.url);
  clean("actor", given.actor);
  clean("source", given.source);
  for (const auto& [field, items] : {std::pair{"notes", &given.notes},
                                     {"tests_or_reproduction", &given.reproduction},
                                     {"existing_pr_urls", &given.pull_requests}})
    for (auto& item : *items)
      clean(field, item);
  // With its key, since a name such as `password` is what gives a value away.
  std::erase_if(given.foreign, [&](const auto& field) {
    const auto line = format("{}: {}", json{field.first}.dump(), field.second);
    return check("another field", line) != line || redact::screen(line);
  });
  if (check.found_any())
    return fail(errc::refused,
                "nothing was saved, because the report holds credentials: {}. Take them out",
                check.findings());
  return given;
}

note candidate_note(const oss_candidate& given) {
  const auto label = format("{}#{}", given.repository, given.issue);
  const auto url = given.url.empty()
                       ? format("https://github.com/{}/issues/{}", given.repository, given.issue)
                       : given.url;
  note made{.kind = note_kind::oss_candidate,
            .key = format("{}:{}", name(note_kind::oss_candidate), label),
            .title = format("Issue {}{}{}", label, given.title.empty() ? "" : ": ", given.title),
            .body = format("Verdict on {}: {} ({}). {}\n\n", url, name(given.verdict),
                           name(given.state), given.reason) +
                    markdown_section("Notes", given.notes) +
                    markdown_section("Tests or Reproduction", given.reproduction) +
                    markdown_section("Existing Pull Requests", given.pull_requests),
            .source = given.source,
            .links = given.pull_requests,
            .status = std::string{name(given.state)}};
  made.links.insert(made.links.begin(), url);
  for (const auto& [key, value] : given.foreign)
    storage::set_field(made, key, json::parse_or_null(value));
  storage::set_field(made, "verdict", name(given.verdict));
  // Even an empty reason replaces the earlier one.
  made.foreign.emplace_back("verdict_reason", json{given.reason}.dump());
  storage::set_field(made, "actor", given.actor);
  return made;
}

/// A later report need not repeat what an earlier one told.
void carry_over(oss_candidate& given, const note& earlier) {
  const auto before = text::document::parse(earlier.body);
  const auto keep = [&](strings& items, const std::string& heading) {
    strings all;
    for (const auto& line : before.lines(heading))
      add_once(all, line.starts_with("- ") ? line.substr(2) : line);
    for (const auto& item : items)
      add_once(all, item);
    items = std::move(all);
  };
  keep(given.notes, "notes");
  keep(given.reproduction, "tests or reproduction");
  if (const auto colon = earlier.title.find(": ");
      given.title.empty() && earlier.title.starts_with("Issue ") && colon != std::string::npos)
    given.title = earlier.title.substr(colon + 2);
}

}  // namespace

result<oss_candidate> decode_candidate(std::string_view json_text) {
  auto from = fields::parse(json_text);
  oss_candidate given{.repository = take_repository(from),
                      .issue = take_issue_number(from),
                      .state = take_choice<investigation>(from, "investigation_state"),
                      .verdict = take_choice<candidate_verdict>(from, "verdict"),
                      .reason = from.text("verdict_reason"),
                      .title = from.text("issue_title"),
                      .url = from.text("issue_url"),
                      .notes = from.list("notes"),
                      .reproduction = from.list("tests_or_reproduction"),
                      .pull_requests = from.list("existing_pr_urls"),
                      .has_own_pull_request = from.flag("existing_user_pr"),
                      .has_other_pull_request = from.flag("existing_external_pr"),
                      .material_change = from.flag("material_change"),
                      .actor = from.text("actor"),
                      .source = from.text("source")};
  append_all(given.pull_requests, from.list("existing_external_pr_urls"));
  GITMEM_CHECK(from.status());
  for (const auto& [key, value] : from.rest())
    given.foreign.emplace_back(key, value.dump());
  if (given.foreign.size() + given.notes.size() + given.reproduction.size() +
          given.pull_requests.size() >
      most_candidate_fields)
    return fail(errc::invalid, "it has more than {} fields and entries; shorten it",
                most_candidate_fields);
  return given;
}

result<decision<note_report>> decide(const oss_candidate_request& request, const workspace& where) {
  GITMEM_TRY(auto given, notes::without_credentials(request.candidate, where));
  const bool is_taken =
      given.has_own_pull_request || given.has_other_pull_request || !given.pull_requests.empty();
  if (is_taken) {
    given.reason = format("An existing pull request{} covers it.{}{}",
                          given.has_own_pull_request ? " of your own" : "",
                          given.reason.empty() ? "" : " Reported: ", given.reason);
    given.verdict = candidate_verdict::skip;
  }
  if (given.state == investigation::fresh && given.verdict == candidate_verdict::none &&
      given.reason.empty() && given.title.empty() && given.notes.empty() &&
      given.reproduction.empty())
    return decision<note_report>{
        {}, {note_verdict::skipped, note_reason::no_signal, "nothing has been found out yet"}};

  const tracked_note tracked{notes::candidate_note(given).key, where};
  if (const auto& earlier = tracked.earlier()) {
    if (given.state == investigation::further && !given.material_change &&
        earlier->status == name(given.state) &&
        storage::field_of(*earlier, "verdict") == name(given.verdict))
      return decision<note_report>{{},
                                   {note_verdict::skipped,
                                    note_reason::unchanged,
                                    "it is INVESTIGATE FURTHER again, without material_change",
                                    {},
                                    *earlier}};
    notes::carry_over(given, *earlier);
  }
  auto decided = tracked.replace_with(
      notes::candidate_note(given), {"Notes", "Tests or Reproduction", "Existing Pull Requests"},
      std::string{
          trim(format("{} ({}). {}", name(given.verdict), name(given.state), given.reason))});
  if (is_taken && decided.report.reason == note_reason::substance)
    decided.report.reason = note_reason::existing_pull_request;
  return unless_dry_run(request.dry_run, std::move(decided));
}

}  // namespace gitmem::notes
