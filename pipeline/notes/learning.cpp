#include "pipeline/notes/learning.hpp"

#include "messages/base/id.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/codec/notes.hpp"

namespace gitmem::notes {
namespace {

template <class Value>
struct learning_field {
  Value learning::* member;
  std::string_view key;
};

constexpr auto single_fields = std::to_array<learning_field<std::string>>({
    {&learning::goal, "goal"},
    {&learning::actor, "actor"},
    {&learning::source, "source"},
    {&learning::status, "status"},
    {&learning::outcome, "outcome"},
    {&learning::commit, "commit"},
    {&learning::session, "session"},
});

constexpr auto name_fields = std::to_array<learning_field<strings>>({
    {&learning::tags, "tags"},
    {&learning::aliases, "aliases"},
    {&learning::links, "links"},
});

constexpr std::size_t longest_learning_title = 120;
constexpr std::size_t longest_goal_in_key = 40;

strings bullets_in(const strings& lines) {
  strings items;
  for (const auto& line : lines)
    items.emplace_back(is_list_item(line) ? trim(std::string_view{line}.substr(2)) : line);
  return items;
}

}  // namespace

void visit_texts(learning& work, const std::function<void(std::string_view, std::string&)>& visit) {
  for (const auto& [member, key] : single_fields)
    visit(key, work.*member);
  for (const auto& section : learning_sections)
    for (auto& item : work.*section.items)
      visit(section.key, item);
  for (const auto& [member, key] : name_fields)
    for (auto& item : work.*member)
      visit(key, item);
}

learning take_learning(fields& from) {
  learning work;
  for (const auto& [member, key] : single_fields)
    work.*member = from.text(key);
  for (const auto& section : learning_sections)
    work.*section.items = from.list(section.key);
  work.tags = from.words("tags");
  work.aliases = from.list("aliases");
  work.links = from.list("links");
  append_all(work.links, from.list("related"));
  work.time = from.time("created_at");
  return work;
}

json::members learning_members(const learning& work) {
  json::members members;
  const auto add = [&](std::string_view key, const auto& value) {
    if (!value.empty())
      members.emplace_back(key, value);
  };
  for (const auto& [member, key] : single_fields)
    add(key, work.*member);
  for (const auto& section : learning_sections)
    add(section.key, work.*section.items);
  for (const auto& [member, key] : name_fields)
    add(key, work.*member);
  add("created_at", work.time ? iso_time(*work.time) : "");
  return members;
}

learning overlaid(learning work, const learning& over) {
  for (const auto& [member, key] : single_fields)
    if (!(over.*member).empty())
      work.*member = over.*member;
  for (const auto& section : learning_sections)
    append_all(work.*section.items, over.*section.items);
  for (const auto& [member, key] : name_fields)
    append_all(work.*member, over.*member);
  return work;
}

std::string markdown_section(std::string_view heading, const strings& items) {
  std::string text = items.empty() ? "" : format("## {}\n\n", heading);
  for (const auto& item : items)
    text += format("- {}\n", replace_all(item, "\n", "\n  "));
  return items.empty() ? text : text + '\n';
}

note note_of(const learning& work, const workspace& where) {
  const auto time = std::min(work.time.value_or(where.now), where.now);
  auto body = markdown_section("Goal", {work.goal});
  for (const auto& section : learning_sections)
    body += markdown_section(section.heading, work.*section.items);
  note made{.id = new_id(time),
            .kind = note_kind::learning,
            .title = shorten(one_line(work.goal), longest_learning_title),
            .body = std::string{trim(body)},
            .source = work.source,
            .tags = work.tags,
            .aliases = work.aliases,
            .links = work.links,
            .status = work.status.empty() ? work.outcome : work.status,
            .created = time,
            .updated = time};
  made.key =
      format("{}-{}-{}", iso_date(time), topic_name(head_bytes(made.title, longest_goal_in_key)),
             lower(short_id(made.id)));
  storage::set_field(made, "actor", work.actor);
  storage::set_field(made, "outcome", work.outcome);
  storage::set_field(made, "commit", work.commit);
  storage::set_field(made, "session", work.session);
  return made;
}

learning learning_in(const note& written) {
  const auto parsed = text::document::parse(written.body);
  learning work{.goal = join(bullets_in(parsed.lines("goal")), " "),
                .status = written.status,
                .outcome = storage::field_of(written, "outcome"),
                .time = written.created};
  if (work.goal.empty())
    work.goal = written.title;
  for (const auto& section : learning_sections)
    work.*section.items = bullets_in(parsed.lines(lower(section.heading)));
  return work;
}

}  // namespace gitmem::notes
