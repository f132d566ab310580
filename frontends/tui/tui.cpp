#include "frontends/tui/tui.hpp"

#include <algorithm>

#include "frontends/tui/screen.hpp"
#include "pipeline/report/inbox.hpp"

namespace gitmem::tui {
namespace {

constexpr std::size_t rows_read_at_once = 100;
constexpr std::ptrdiff_t rows_in_a_page = 10;
constexpr std::ptrdiff_t to_the_end = 1'000'000;

std::optional<std::ptrdiff_t> movement_of(const keystroke& pressed) {
  static const std::map<key, std::ptrdiff_t> moves{{key::up, -1},
                                                   {key::down, 1},
                                                   {key::page_up, -rows_in_a_page},
                                                   {key::page_down, rows_in_a_page},
                                                   {key::home, -to_the_end},
                                                   {key::end, to_the_end}};
  if (pressed.which == key::text && (pressed.text == "j" || pressed.text == "k"))
    return pressed.text == "j" ? 1 : -1;
  const auto found = moves.find(pressed.which);
  return found == moves.end() ? std::nullopt : std::optional{found->second};
}

std::size_t moved(std::size_t position, std::ptrdiff_t by) {
  return static_cast<std::size_t>(
      std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(position) + by, 0));
}

/// Only a person's own action moves the cursor on. Else the next key would hit a row unseen.
enum class when_gone { choose_neighbour, choose_none };

/// An action that was done, and where.
struct past_action {
  std::optional<std::size_t> ticket;
  std::string project;
  tab shown = tab::facts;
  std::string search;
  std::string row;
};

/// The chosen row, then those below it, then those above it from the nearest.
strings ids_by_nearness(const screen_state& state) {
  strings ids;
  for (const auto& entry : state.list.entries)
    ids.push_back(entry.id);
  const auto chosen = ids.begin() + static_cast<std::ptrdiff_t>(std::min(state.chosen, ids.size()));
  std::reverse(ids.begin(), chosen);
  std::rotate(ids.begin(), chosen, ids.end());
  return ids;
}

/// Turns keys into changes of the screen's state, and into the backend's actions.
class controller {
 public:
  explicit controller(viewer::backend& at) : backend_{at} {
    state.project = at.first_project();
    refresh(when_gone::choose_none);
  }

  /// Returns whether to go on.
  bool take(const keystroke& pressed) {
    if (pressed.which == key::closed)
      return false;
    if (pressed.which == key::none) {
      keep_up();
      return true;
    }
    state.message = {};
    if (state.mode == focus::edit)
      take_in_editor(pressed);
    else if (state.mode == focus::search)
      take_in_search(pressed);
    else if (pressed.which == key::text && pressed.text == "q")
      return false;
    else
      take_command(pressed);
    return true;
  }

  screen_state state;

 private:
  void keep_up() {
    if (state.shown == tab::dreams)
      state.pipeline = pipeline_rows(backend_.pipeline());
    if (state.mode != focus::edit && backend_.version(state.project) != version_)
      refresh(when_gone::choose_none);
    read_ahead(rows_read_at_once / 2);
  }

  void refresh(when_gone then) {
    version_ = backend_.version(state.project);
    const auto waiting = backend_.read(state.project, report::read_inbox);
    state.waiting = waiting ? waiting->total : 0;
    read_list(then);
  }

  listing read_rows(std::size_t offset, std::size_t limit) const {
    auto list =
        read_listing({state.shown, state.project, state.search.text(), offset, limit}, backend_);
    return list ? std::move(*list) : listing{.remark = list.error().message};
  }

  /// Stays on the same row if that is still there. A row that is new to the list never takes its
  /// place.
  void read_list(when_gone then) {
    const bool was_empty = state.list.entries.empty();
    auto wanted = state.has_cursor ? ids_by_nearness(state) : strings{};
    if (then == when_gone::choose_none)
      keep_first(wanted, 1);
    state.list = read_rows(0, std::max(state.list.entries.size(), rows_read_at_once));
    std::erase_if(state.marked, [&](const std::string& id) {
      return !contains(state.list.entries, id, &list_entry::id);
    });
    const auto found =
        std::ranges::find_if(wanted, [&](const std::string& id) { return choose_row(id); });
    if (found == wanted.end()) {
      state.chosen = 0;
      state.has_cursor = was_empty && !state.list.approximate;
    }
    if (state.mode != focus::reader)
      return;
    if (found == wanted.begin() && found != wanted.end())
      state.detail = read_detail(*state.entry(), state.project, backend_);
    else
      state.mode = focus::list;
  }

  bool choose_row(const std::string& id) {
    const auto& entries = state.list.entries;
    const auto found = std::ranges::find(entries, id, &list_entry::id);
    if (found == entries.end())
      return false;
    state.chosen = static_cast<std::size_t>(found - entries.begin());
    state.has_cursor = true;
    return true;
  }

  void start_list() {
    state.list = {};
    state.marked.clear();
    read_list(when_gone::choose_none);
  }

  /// Adds to the list if fewer rows than these are left below the cursor.
  void read_ahead(std::size_t rows) {
    auto& list = state.list;
    if (state.chosen + rows < list.entries.size() || list.entries.size() >= list.total)
      return;
    auto more = read_rows(list.entries.size(), rows_read_at_once).entries;
    if (more.empty())
      list.total = list.entries.size();
    append_all(list.entries, std::move(more));
  }

  void move_by(std::ptrdiff_t rows) {
    if (state.mode == focus::reader || state.mode == focus::help) {
      state.scrolled = moved(state.scrolled, rows);
      return;
    }
    if (std::exchange(state.has_cursor, true))
      state.chosen = std::min(moved(state.chosen, rows), moved(state.list.entries.size(), -1));
    read_ahead(1);
  }

  void show(tab wanted) {
    state.shown = wanted;
    state.mode = focus::list;
    start_list();
    keep_up();
  }

  void show_next(std::size_t steps) {
    constexpr auto tabs = all_of<tab>();
    show(tabs.at((static_cast<std::size_t>(state.shown) + steps) % tabs.size()));
  }

  void open(focus mode) {
    state.mode = mode;
    state.scrolled = 0;
  }

  void clear_search() {
    state.search = line_editor{};
    start_list();
  }

  /// Returns whether it was done.
  bool perform(const std::vector<report::action>& wanted) {
    const auto* entry = state.entry();
    const auto row = state.marked.empty() && entry != nullptr ? entry->id : first_marked();
    const auto done = backend_.perform(state.project, wanted);
    if (done) {
      past_.push_back({done->undo, state.project, state.shown, state.search.text(), row});
      state.marked.clear();
    }
    announce(done);
    if (done && !done->fact_id.empty()) {
      state.search = line_editor{};
      show(tab::facts);
      choose_row(done->fact_id);
    }
    return done.has_value();
  }

  std::string first_marked() const {
    for (const auto& entry : state.list.entries)
      if (state.marked.contains(entry.id))
        return entry.id;
    return "";
  }

  void announce(const result<viewer::outcome>& done) {
    state.message = done ? span{done->message, done->failed ? tone::warning : tone::good}
                         : span{done.error().message, tone::bad};
    refresh(when_gone::choose_neighbour);
  }

  void take_in_search(const keystroke& pressed) {
    const auto before = state.search.text();
    if (state.search.take(pressed)) {
      if (state.search.text() != before)
        start_list();
    } else if (const auto rows = movement_of(pressed)) {
      move_by(*rows);
    } else {
      state.mode = focus::list;
      if (pressed.which == key::escape)
        clear_search();
    }
  }

  void take_in_editor(const keystroke& pressed) {
    if (state.editor.take(pressed) || (pressed.which != key::enter && pressed.which != key::escape))
      return;
    state.mode = focus::list;
    if (pressed.which == key::escape)
      return;
    editing_.text = state.editor.text();
    if (perform({editing_}))
      return;
    // What was typed stays, now against the fact as it is shown.
    state.mode = focus::edit;
    if (const auto* entry = state.entry())
      for (const auto& each : entry->choices)
        if (each.act.what == editing_.what && each.act.id == editing_.id)
          editing_ = each.act;
  }

  void take_command(const keystroke& pressed) {
    const bool goes_to_a_tab = std::exchange(after_g_, false);
    if (const auto rows = movement_of(pressed))
      move_by(*rows);
    else if (pressed.which == key::tab || pressed.which == key::right)
      show_next(1);
    else if (pressed.which == key::back_tab || pressed.which == key::left)
      show_next(all_of<tab>().size() - 1);
    else if (state.mode == focus::help ||
             (state.mode == focus::reader &&
              (pressed.which == key::escape || pressed.which == key::enter)))
      open(focus::list);
    else if (pressed.which == key::escape && !state.marked.empty())
      state.marked.clear();
    else if (pressed.which == key::escape)
      clear_search();
    else if (pressed.which == key::enter && state.entry() != nullptr)
      open_entry();
    else if (pressed.which == key::text && goes_to_a_tab)
      go_to(pressed.text);
    else if (pressed.which == key::text)
      take_letter(pressed.text);
  }

  void go_to(const std::string& letter) {
    for (const auto each : all_of<tab>())
      if (lower(name(each)).starts_with(letter))
        show(each);
  }

  void open_entry() {
    if (state.shown != tab::projects) {
      state.detail = read_detail(*state.entry(), state.project, backend_);
      open(focus::reader);
      return;
    }
    state.project = state.entry()->id;
    state.search = line_editor{};
    show(tab::facts);
    refresh(when_gone::choose_none);
  }

  void take_letter(const std::string& letter) {
    if (letter == "g") {
      after_g_ = true;
    } else if (letter == "?") {
      open(focus::help);
    } else if (letter == "/") {
      show(tab::facts);
      open(focus::search);
    } else if (letter == "D") {
      perform({{report::action_kind::dream}});
      show(tab::dreams);
    } else if (letter == "+") {
      start_typing({report::action_kind::remember});
    } else if (letter == "u") {
      undo();
    } else if (letter == "U" && !past_.empty()) {
      past_.pop_back();
      state.message = {"Passed over. The next u undoes the action before it."};
    } else if (letter == " " || letter == "*") {
      mark(letter == "*");
    } else {
      act(letter);
    }
  }

  void mark(bool all) {
    if (all) {
      for (const auto& entry : state.list.entries)
        if (!entry.choices.empty())
          state.marked.insert(entry.id);
    } else if (const auto* entry = state.entry()) {
      if (state.marked.erase(entry->id) == 0 && !entry->choices.empty())
        state.marked.insert(entry->id);
      move_by(1);
    }
  }

  /// On the marked rows that offer the key, or else on the chosen one.
  void act(const std::string& letter) {
    std::vector<report::action> wanted;
    for (const auto& entry : state.list.entries)
      if (state.marked.empty() ? &entry == state.entry() : state.marked.contains(entry.id))
        if (const auto found = std::ranges::find(entry.choices, letter, &report::choice::key);
            found != entry.choices.end())
          wanted.push_back(found->act);
    if (wanted.empty())
      return;
    const auto what = wanted.front().what;
    if (std::ranges::count(wanted, what, &report::action::what) < std::ssize(wanted))
      state.message = {"That key means different things for the marked rows.", tone::warning};
    else if (!takes_words(what))
      perform(wanted);
    else if (wanted.size() == 1)
      start_typing(wanted.front());
    else
      state.message = {"Only one fact can be edited at a time.", tone::warning};
  }

  void start_typing(const report::action& wanted) {
    editing_ = wanted;
    state.editing = wanted.what == report::action_kind::remember ? "New fact" : "Edit";
    state.editor = line_editor{wanted.text};
    open(focus::edit);
  }

  void undo() {
    if (past_.empty()) {
      state.message = {"There is nothing to undo."};
      return;
    }
    const auto last = past_.back();
    if (!last.ticket) {
      past_.pop_back();
      state.message = {"The last action cannot be undone. Another u goes further back."};
      return;
    }
    const auto done = backend_.undo(*last.ticket);
    if (done || done.error().code == errc::not_found)
      past_.pop_back();
    if (done && (last.project != state.project || last.shown != state.shown ||
                 last.search != state.search.text())) {
      state.project = last.project;
      state.search = line_editor{last.search};
      show(last.shown);
    }
    state.mode = focus::list;
    announce(done);
    if (done)
      choose_row(last.row);
    else
      state.message.text = "u tries again, U passes over it. " + state.message.text;
  }

  viewer::backend& backend_;
  std::string version_;
  report::action editing_;
  std::vector<past_action> past_;
  bool after_g_ = false;
};

}  // namespace

result<void> run(viewer::backend& at) {
  GITMEM_TRY(const auto screen, terminal::open());
  controller keys{at};
  do
    screen->draw(compose(keys.state, screen->size()));
  while (keys.take(screen->read()));
  return {};
}

}  // namespace gitmem::tui
