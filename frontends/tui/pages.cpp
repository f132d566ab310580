#include "frontends/tui/pages.hpp"

#include <algorithm>
#include <ranges>

#include "messages/base/id.hpp"
#include "pipeline/report/fact_detail.hpp"
#include "pipeline/report/fact_list.hpp"
#include "pipeline/report/inbox.hpp"
#include "pipeline/report/library.hpp"
#include "pipeline/report/rehearsal.hpp"

namespace gitmem::tui {
namespace {

using report::fact_card;

paragraph labelled(std::string_view label, std::string text, tone look = tone::plain) {
  return {{format("{:<10}", label), tone::faint}, {std::move(text), look}};
}

const paragraph blank_row{{}, {" "}};

line title_of(const fact_card& card) {
  line title{{format("{} ", card.strength), tone::faint},
             {format("{:<12}", card.kind ? name(*card.kind) : "fact"), tone::accent}};
  if (card.in_conflict)
    title.push_back({"[conflict] ", tone::bad});
  if (card.stale)
    title.push_back({"[stale] ", tone::warning});
  title.push_back({card.text});
  return title;
}

paragraph diff_row(const report::diff_line& each) {
  constexpr auto signs = names("+ ", "- ", "~ ", "? ");
  constexpr std::array looks{tone::good, tone::bad, tone::plain, tone::warning};
  const auto mark = static_cast<std::size_t>(each.mark);
  return {{std::string{signs.at(mark)}, looks.at(mark)},
          {each.remark.empty() ? each.text : format("{} ({})", each.text, each.remark),
           looks.at(mark)}};
}

void add_passage(const report::passage& found, document& text) {
  constexpr std::size_t longest_neighbour = 200;
  text.push_back(blank_row);
  text.push_back(
      labelled("Evidence", format("{}, {}", found.agent, iso_date(found.time)), tone::faint));
  for (const auto& each : found.around) {
    if (each.number + 1 < found.event)
      continue;  // A small screen must still reach the quotation.
    const bool is_quoted = each.number == found.event;
    const auto& words = each.target.empty() ? each.text : each.target;
    constexpr auto speakers = names("you", "agent", "runs", "gets");
    text.push_back({{format("{} {:<8}", is_quoted ? ">" : " ",
                            speakers.at(static_cast<std::size_t>(each.role))),
                     is_quoted ? tone::accent : tone::faint},
                    is_quoted ? span{words, tone::accent}
                              : span{shorten(one_line(words), longest_neighbour), tone::faint}});
  }
}

std::string particulars_of(const fact_card& card) {
  return format("{} · strength {} · {} · {} · {}", short_id(card.id), card.strength,
                replace_all(name(card.scope), "project_", ""), card.agent, iso_date(card.created));
}

void add_code(const report::code_excerpt& code, document& text) {
  text.push_back(labelled("Code", format("{} ({})", code.path, name(code.state)),
                          is_stale(code.state) ? tone::warning : tone::plain));
  text.push_back(labelled(code.now ? "  was" : "", code.snippet, tone::faint));
  if (code.now)
    text.push_back(labelled("  now", code.now->text));
}

void describe_glance(const report::fact_glance& shown, bool with_rivals, document& text) {
  text.insert(text.end(), {{{}, {shown.fact.text, tone::strong}},
                           {{}, {particulars_of(shown.fact), tone::faint}}});
  for (const auto& rival : shown.rivals)
    if (with_rivals)
      text.push_back(labelled("Against", rival.text, tone::bad));
  if (shown.code)
    add_code(*shown.code, text);
  for (const auto& other : shown.earlier)
    text.push_back(labelled("Was", format("{} ({})", other.text, iso_date(other.worded))));
  if (!shown.quote.empty())
    text.push_back(labelled("Evidence", shown.quote, tone::accent));
}

void describe_fact(const report::fact_detail& shown, bool with_rivals, document& text) {
  const auto own = std::ranges::find(shown.timeline, shown.fact.id, &fact_card::id);
  describe_glance({shown.fact, shown.code, {shown.timeline.begin(), own}, shown.rivals},
                  with_rivals, text);
  if (shown.times_said > 0)
    text.push_back(labelled("Said", format("{}, and used in {}", counted(shown.times_said, "time"),
                                           counted(shown.sessions_used, "session"))));
  for (const auto& found : shown.passages)
    add_passage(found, text);
  if (!shown.passages.empty() && !shown.commits.empty())
    text.push_back(blank_row);
  for (const auto& commit : shown.commits)
    text.push_back(labelled("Commit", format("{:.7} {}", commit.hash, commit.subject)));
}

result<void> add_previews(listing& list, const report::source& from) {
  strings ids;
  for (const auto& entry : list.entries)
    append_all(ids, entry.facts);
  GITMEM_TRY(const auto glances, report::glance_at(ids, from));
  auto next = glances.begin();
  for (auto& entry : list.entries) {
    entry.preview = entry.about;
    for (std::size_t n = 0; n < entry.facts.size(); ++n) {
      if (!entry.preview.empty())
        entry.preview.push_back(blank_row);
      describe_glance(*next++, entry.facts.size() == 1, entry.preview);
    }
  }
  return {};
}

result<listing> facts_listing(const listing_query& query, const report::source& from) {
  GITMEM_TRY(const auto found,
             report::list_facts(
                 {.words = query.words, .offset = query.offset, .limit = query.limit}, from));
  listing list{.total = found.total,
               .remark = counted(found.total, "fact"),
               .approximate = found.approximate};
  for (const auto& card : found.facts)
    list.entries.push_back({card.id, title_of(card), {}, {card.id}, choices_for(card)});
  if (found.total == 0)
    list.remark = query.words.empty()
                      ? "No facts yet. D reads your agents' sessions and learns from them."
                      : "Nothing matches. Esc clears the search.";
  else if (found.approximate)
    list.remark = "No fact has all those words. These come closest.";
  return list;
}

result<listing> inbox_listing(const report::source& from) {
  GITMEM_TRY(const auto waiting, report::read_inbox(from));
  listing list{.total = waiting.items.size(),
               .remark = waiting.total == 0 ? "Nothing needs your word."
                                            : format("{} to settle", waiting.total)};
  for (const auto& item : waiting.items) {
    const auto look = item.kind == report::inbox_kind::conflict ? tone::bad : tone::warning;
    list_entry entry{item.id,
                     {{format("{:<11}", name(item.kind)), look}, {item.title}},
                     {{{}, {item.reason, look}}}};
    if (item.facts.empty())
      entry.about.insert(entry.about.end(), {{{}, {item.title, tone::strong}}, {{}, {item.body}}});
    for (const auto& card : item.facts) {
      entry.facts.push_back(card.id);
      if (item.facts.size() > 1)
        entry.about.push_back(
            {{format("{}  ", entry.facts.size()), tone::accent},
             {format("{} ({}, {})", card.text, card.agent, iso_date(card.created)), tone::strong}});
    }
    std::ranges::transform(item.diff, std::back_inserter(entry.about), diff_row);
    entry.choices = item.choices;
    list.entries.push_back(std::move(entry));
  }
  return list;
}

result<listing> tasks_listing(const report::source& from) {
  constexpr std::array looks{tone::accent, tone::warning, tone::good, tone::faint};
  GITMEM_TRY(auto tasks, report::list_tasks(from));
  std::ranges::stable_sort(tasks, {}, [](const auto& each) { return each.fact.task; });
  listing list{.total = tasks.size(),
               .remark = tasks.empty() ? "No tasks. Work that a session leaves open shows here."
                                       : counted(tasks.size(), "task")};
  for (const auto& [card, choices] : tasks) {
    const auto status = card.task.value_or(task_status::open);
    list.entries.push_back(
        {card.id,
         {{format("{:<10}", name(status)), looks.at(static_cast<std::size_t>(status))},
          {card.text}},
         {},
         {card.id},
         choices});
  }
  return list;
}

result<listing> dreams_listing(const listing_query& query, const report::source& from) {
  GITMEM_TRY(const auto found, report::list_dreams(query.offset + query.limit, from));
  listing list{.total = found.total,
               .remark = found.total == 0 ? "No dream has changed a fact yet. D starts one."
                                          : counted(found.total, "dream") + ". D starts another."};
  for (const auto& dream : found.dreams | std::views::drop(query.offset)) {
    const auto minute = replace_all(iso_time(dream.time).substr(0, 16), "T", " ");
    list_entry entry{.id = dream.id,
                     .title = {{minute + " UTC  ", tone::faint}, {dream.summary}},
                     .choices = dream.choices};
    std::ranges::transform(dream.lines, std::back_inserter(entry.about), diff_row);
    if (dream.more_lines > 0)
      entry.about.push_back({{}, {format("and {} more", dream.more_lines), tone::faint}});
    list.entries.push_back(std::move(entry));
  }
  return list;
}

result<listing> opening_listing(const report::source& from) {
  GITMEM_TRY(const auto block, report::read_opening_block(from));
  listing list{.total = block.lines.size(),
               .remark = block.lines.empty()
                             ? "The next session will be told nothing at its start."
                             : format("The next session starts with {}, about {} tokens",
                                      counted(block.lines.size(), "line"), block.tokens)};
  for (const auto& each : block.lines)
    if (each.fact)
      list.entries.push_back({each.id, title_of(*each.fact), {}, {each.id}, each.choices});
    else
      list.entries.push_back(
          {each.id,
           {{format("  {:<12}", split(each.reason, ":").front()), tone::faint}, {each.text}},
           {{{}, {each.text, tone::strong}},
            {{},
             {"This is no fact: it comes from a session, a note or a document.", tone::faint}}}});
  return list;
}

listing projects_listing(const listing_query& query, const viewer::backend& at) {
  listing list{.remark = "Enter opens a project."};
  for (const auto& [slug, facts] : at.projects())
    list.entries.push_back({slug,
                            {{slug == query.project ? "* " : "  ", tone::accent},
                             {format("{:<32} ", slug)},
                             {facts ? counted(*facts, "fact") : "", tone::faint}}});
  list.total = list.entries.size();
  return list;
}

result<listing> listing_of(const listing_query& query, const report::source& from) {
  switch (query.shown) {
    case tab::inbox:
      return inbox_listing(from);
    case tab::tasks:
      return tasks_listing(from);
    case tab::dreams:
      return dreams_listing(query, from);
    case tab::opening:
      return opening_listing(from);
    default:
      return facts_listing(query, from);
  }
}

void redact_all(document& text, const redact::redactor& clean) {
  for (auto& each : text)
    each.body.text = clean(each.body.text);
}

void redact_all(list_entry& entry, const redact::redactor& clean) {
  for (auto& part : entry.title)
    part.text = clean(part.text);
  for (auto& each : entry.choices)
    each.act.text = clean(each.act.text);
  redact_all(entry.about, clean);
  redact_all(entry.preview, clean);
}

}  // namespace

result<listing> read_listing(const listing_query& query, const viewer::backend& at) {
  if (query.shown == tab::projects)
    return projects_listing(query, at);
  if (query.shown == tab::opening)
    at.catch_up_episodes(query.project);
  return at.read(query.project, [&](const report::source& from) -> result<listing> {
    GITMEM_TRY(auto list, listing_of(query, from));
    GITMEM_CHECK(add_previews(list, from));
    const auto clean = viewer::redactor_for(from);
    for (auto& entry : list.entries)
      redact_all(entry, clean);
    return list;
  });
}

document read_detail(const list_entry& entry, const std::string& project,
                     const viewer::backend& at) {
  auto text = entry.about;
  for (const auto& id : entry.facts) {
    if (!text.empty())
      text.push_back(blank_row);
    const auto described = at.read(project, [&](const report::source& from) {
      return report::show_fact(id, from).map([&](const report::fact_detail& shown) {
        describe_fact(shown, entry.facts.size() == 1, text);
        redact_all(text, viewer::redactor_for(from));
      });
    });
    if (!described)
      text.push_back({{}, {described.error().message, tone::bad}});
  }
  return text;
}

lines pipeline_rows(const viewer::pipeline_state& state) {
  lines rows;
  auto lanes = state.lanes;
  std::ranges::stable_partition(lanes, [](const auto& lane) { return !lane.step.empty(); });
  for (const auto& lane : lanes) {
    auto& row = rows.emplace_back(line{{format(" {:<15} ", lane.project), tone::strong}});
    if (lane.step.empty()) {
      row.push_back({"idle: " + lane.last_result, lane.failed ? tone::bad : tone::faint});
      continue;
    }
    for (const auto& step : contains(state.steps, lane.step) ? state.steps : strings{lane.step})
      row.insert(
          row.end(),
          {{step, step == lane.step ? tone::accent : tone::faint, step == lane.step}, {" "}});
  }
  if (rows.empty())
    rows.push_back({{" No dream is running.", tone::faint}});
  return rows;
}

document key_help() {
  constexpr std::array<std::pair<const char*, const char*>, 18> keys{{
      {"Tab  ← →", "Next or previous tab; also g, then f, i, t, d, o or p"},
      {"j k  ↓ ↑", "Move; also PgUp, PgDn, Home and End"},
      {"Enter", "Read the chosen row in full, or open a project"},
      {"/", "Search the facts as you type"},
      {"Esc", "Go back, or clear the marks or the search"},
      {"+", "Add a fact"},
      {"Space  *", "Mark this row, or all; the next action takes the marked ones"},
      {"e  c  v", "Edit, confirm or verify a fact"},
      {"p  P  d", "Promote it to all projects, make it a principle, demote it"},
      {"x", "Forget a fact, or drop what waits in the inbox"},
      {"a  i", "Accept what waits, or ignore a lint finding"},
      {"1  2  b  w", "Keep the first, the second, both or this side of a conflict"},
      {"r  b  n  o", "Resolve, block, abandon or reopen a task"},
      {"D", "Read new sessions, and dream"},
      {"z", "Take a dream back"},
      {"u  U", "Undo the last action, or pass over one that cannot be undone"},
      {"?", "Show these keys"},
      {"q", "Quit"},
  }};
  document text;
  for (const auto& [which, meaning] : keys)
    text.push_back({{format("{:<13}", which), tone::accent}, {meaning}});
  return text;
}

}  // namespace gitmem::tui
