#pragma once

#include "frontends/tui/text.hpp"
#include "frontends/viewer/backend.hpp"

/// What each tab of the terminal interface lists.
namespace gitmem::tui {

enum class tab { facts, inbox, tasks, dreams, opening, projects };
constexpr auto names_of(tab) {
  return names("Facts", "Inbox", "Tasks", "Dreams", "Opening", "Projects");
}

/// Text that is wrapped when it is drawn.
struct paragraph {
  span lead;
  span body;
};
using document = std::vector<paragraph>;

/// A row of a tab's list.
struct list_entry {
  std::string id;
  line title;
  document about;
  strings facts;  ///< Their evidence follows `about`, and is read when the row is opened.
  std::vector<report::choice> choices;
  document preview;  ///< Read with the list, so that a move of the cursor reads nothing.
};

struct listing {
  std::vector<list_entry> entries;
  std::size_t total = 0;
  std::string remark;  ///< Above the list; of an empty one, what to do.
  bool approximate = false;
};

struct listing_query {
  tab shown = tab::facts;
  std::string project;
  std::string words;
  std::size_t offset = 0;
  std::size_t limit = 0;
};

result<listing> read_listing(const listing_query& query, const viewer::backend& at);
document read_detail(const list_entry& entry, const std::string& project,
                     const viewer::backend& at);
/// One row for each project that has been at work.
lines pipeline_rows(const viewer::pipeline_state& state);
document key_help();

}  // namespace gitmem::tui
