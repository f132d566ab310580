#include "pipeline/notes/diary.hpp"

#include "messages/base/plain_text.hpp"
#include "pipeline/notes/decide.hpp"
#include "pipeline/notes/left_text.hpp"
#include "storage/os/files.hpp"

namespace gitmem::notes {

result<std::string> read_diary(const workspace& where) {
  GITMEM_TRY(const auto content, where.has_project()
                                     ? storage::read_file_or_empty(where.repo().root / diary_file)
                                     : "");
  return plain_text(content);
}

std::vector<diary_entry> diary_entries(std::string_view markdown) {
  std::vector<diary_entry> entries;
  std::string_view date;
  bool may_continue = false;
  for (const auto line : lines_of(markdown)) {
    const bool is_bullet = is_list_item(line);
    if (line.starts_with('#')) {
      date = line.starts_with("##") ? trim(line, "# \t") : date;
      may_continue = false;
    } else if (trim(line).empty()) {
      may_continue = may_continue && !line.empty();
    } else if (may_continue && !is_bullet) {
      entries.back().text += format("\n{}", trim(line));
    } else {
      entries.push_back({std::string{date}, std::string{trim(line.substr(is_bullet ? 2 : 0))}});
      may_continue = true;
    }
  }
  return entries;
}

result<decision<kept_report>> decide(const diary_request& request, const workspace& where) {
  GITMEM_TRY(const auto text, text_to_leave(request.text, "the entry", where));
  if (text.empty())
    return fail(errc::invalid, "the entry is empty; give its words");
  GITMEM_TRY(const auto diary, read_diary(where));
  const auto entries = diary_entries(diary);
  const auto today = iso_date(where.now);

  std::string addition = trim(diary).empty() ? "# Diary\n" : "";
  if (entries.empty() || entries.back().date != today)
    addition += format("\n## {}\n\n", today);
  // Indented, no line of the entry can pass for a heading or another entry.
  addition += "- " + replace_all(text, "\n", "\n  ");
  return decision<kept_report>{
      {{where.repo(), "umx: write the diary", {append_line{diary_file, addition}}}},
      {today, where.repo().root / diary_file}};
}

}  // namespace gitmem::notes
