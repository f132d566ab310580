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

/// Turns keys into changes of the screen's state, and into the backend's actions.
class controller {
 public:
  explicit controller(viewer::backend& at) : backend_{at} {
    state.project = at.first_project();
    refresh();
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
      refresh();
  }

  void refresh() {
    version_ = backend_.version(state.project);
    const auto waiting = backend_.read(state.project, report::read_inbox);
    state.waiting = waiting ? waiting->total : 0;
    read_list();
  }

  /// Stays on the same row if that is still there, and otherwise in the same place.
  void read_list() {
    const auto id = state.entry() != nullptr ? state.entry()->id : "";
    auto list = read_listing({state.shown, state.project, state.search.text(), limit_}, backend_);
    state.list = list ? std::move(*list) : listing{.remark = list.error().message};
    const auto& entries = state.list.entries;
    const auto same = std::ranges::find(entries, id, &list_entry::id);
    if (same == entries.end() && state.mode == focus::reader)
      state.mode = focus::list;
    choose(same == entries.end() ? state.chosen : static_cast<std::size_t>(same - entries.begin()));
  }

  void start_list() {
    state.list = {};
    state.chosen = 0;
    limit_ = rows_read_at_once;
    read_list();
  }

  void choose(std::size_t row) {
    state.chosen = std::min(row, moved(state.list.entries.size(), -1));
    const auto* entry = state.entry();
    state.detail = entry != nullptr ? read_detail(*entry, state.project, backend_) : document{};
  }

  void move_by(std::ptrdiff_t rows) {
    if (state.mode == focus::reader || state.mode == focus::help) {
      state.scrolled = moved(state.scrolled, rows);
      return;
    }
    choose(moved(state.chosen, rows));
    if (const auto read = state.list.entries.size();
        state.chosen + 1 == read && read < state.list.total) {
      limit_ += rows_read_at_once;
      read_list();
    }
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

  void report(const result<viewer::outcome>& done) {
    if (done)
      tickets_.push_back(done->undo);
    announce(done);
  }

  void announce(const result<viewer::outcome>& done) {
    state.message = done ? span{done->message + (done->undo ? ". u undoes it." : ""), tone::good}
                         : span{done.error().message, tone::bad};
    refresh();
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
    const auto done = backend_.perform(state.project, editing_);
    report(done);
    if (done)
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
      open(focus::reader);
      return;
    }
    state.project = state.entry()->id;
    state.search = line_editor{};
    show(tab::facts);
    refresh();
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
      report(backend_.perform(state.project, {report::action_kind::dream}));
      show(tab::dreams);
    } else if (letter == "u") {
      undo();
    } else if (const auto* entry = state.entry()) {
      if (const auto found = std::ranges::find(entry->choices, letter, &report::choice::key);
          found != entry->choices.end())
        act(found->act);
    }
  }

  void act(const report::action& wanted) {
    if (wanted.what != report::action_kind::edit) {
      report(backend_.perform(state.project, wanted));
      return;
    }
    editing_ = wanted;
    state.editor = line_editor{wanted.text};
    open(focus::edit);
  }

  void undo() {
    if (tickets_.empty()) {
      state.message = {"There is nothing to undo."};
      return;
    }
    const auto ticket = tickets_.back();
    tickets_.pop_back();
    if (ticket)
      announce(backend_.undo(*ticket));
    else
      state.message = {"The last action cannot be undone. Another u goes further back."};
  }

  viewer::backend& backend_;
  std::string version_;
  std::size_t limit_ = rows_read_at_once;
  report::action editing_;
  std::vector<std::optional<std::size_t>> tickets_;  ///< One for each action.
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
