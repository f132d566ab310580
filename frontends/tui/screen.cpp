#include "frontends/tui/screen.hpp"

#include <algorithm>

namespace gitmem::tui {
namespace {

constexpr extent smallest_screen{30, 8};
constexpr std::size_t columns_for_two_panes = 120;
constexpr std::size_t most_pipeline_rows = 4;
constexpr std::size_t footer_rows = 2;

line joined(line left, const line& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

line rule(std::size_t width) {
  return {{replace_all(std::string(width, '-'), "-", "─"), tone::faint}};
}

line tab_bar(const screen_state& state, std::size_t width) {
  constexpr std::size_t longest_project = 24;
  constexpr std::ptrdiff_t first_tab = 2;
  line bar{{format(" {} ", shorten(state.project, longest_project)), tone::strong},
           {"│", tone::faint}};
  for (const auto each : all_of<tab>()) {
    const auto count = each == tab::inbox && state.waiting > 0 ? format(" {}", state.waiting) : "";
    bar.push_back({format(" {}{} ", name(each), count),
                   each == state.shown ? tone::accent : tone::plain, each == state.shown});
  }
  // A narrow window leaves out the first tabs, until the one that is shown fits.
  for (auto shown = first_tab + static_cast<std::ptrdiff_t>(state.shown);
       shown > first_tab && width_of(line(bar.begin(), bar.begin() + shown + 1)) > width; --shown)
    bar.erase(bar.begin() + first_tab);
  return bar;
}

line remark_row(const screen_state& state, std::size_t width) {
  const auto remark =
      state.marked.empty()
          ? span{format(" {}", state.list.remark), tone::faint}
          : span{format(" {} marked. Esc clears the marks.", state.marked.size()), tone::accent};
  const auto words = state.search.text();
  if (state.shown != tab::facts || (words.empty() && state.mode != focus::search))
    return {remark};
  const auto typed = state.mode == focus::search ? state.search.shown(width / 2) : line{{words}};
  return joined(joined({{" / ", tone::accent}}, typed), {{" "}, remark});
}

std::string without_article(const std::string& label) {
  return replace_all(label, " the ", " ");
}

line choices_row(const screen_state& state, std::size_t width) {
  if (state.mode == focus::edit)
    return joined({{format(" {}: ", state.editing), tone::accent}},
                  state.editor.shown(width - state.editing.size() - 3));
  const auto* entry = state.entry();
  if (entry == nullptr || state.mode == focus::search || state.mode == focus::help)
    return {};
  // The longest form of the labels that fits: whole, without articles, or the verb alone.
  const auto with_labels = [&](auto shortened, std::string_view gap = " ") {
    line row;
    for (const auto& each : entry->choices)
      row.insert(row.end(), {{format(" {} ", each.key), tone::accent},
                             {format("{}{}", shortened(each.label), gap)}});
    return row;
  };
  const auto verb = [](std::string_view label) { return split(label).front(); };
  for (const auto& row :
       {with_labels(std::identity{}), with_labels(without_article), with_labels(verb)})
    if (width_of(row) <= width)
      return row;
  return with_labels(verb, "");
}

line status_row(const screen_state& state) {
  constexpr auto hints =
      names("? keys   q quit   / search   + add   Enter read   Tab next tab   u undo",
            "Type to search.   Enter choose   Esc clear", "Enter save   Esc cancel",
            "j k scroll   Esc back", "Esc back");
  if (!state.message.text.empty())
    return {{" "}, state.message};
  return {{format(" {}", hints.at(static_cast<std::size_t>(state.mode))), tone::faint}};
}

lines list_pane(screen_state& state, extent size) {
  const auto& entries = state.list.entries;
  const auto lowest = state.chosen + 1 - std::min(state.chosen + 1, size.rows);
  state.first_shown = std::clamp(state.first_shown, lowest, state.chosen);
  lines rows;
  for (auto n = state.first_shown; n < entries.size() && rows.size() < size.rows; ++n) {
    const bool is_chosen = state.has_cursor && n == state.chosen;
    auto row = fitted(joined({{is_chosen ? ">" : " "},
                              {state.marked.contains(entries[n].id) ? "*" : " ", tone::accent}},
                             entries[n].title),
                      size.columns);
    for (auto& part : row)
      if (is_chosen)
        part = {std::move(part.text), tone::plain, true};
    rows.push_back(std::move(row));
  }
  rows.resize(size.rows);
  return rows;
}

lines text_pane(const document& text, std::size_t& scrolled, extent size) {
  lines rows;
  for (const auto& [lead, body] : text)
    for (const auto& row : wrapped(lead, body, size.columns - 2))
      rows.push_back(joined({{" "}}, row));
  scrolled = std::min(scrolled, rows.size() - std::min(rows.size(), size.rows));
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(scrolled));
  if (rows.size() > size.rows && size.rows > 1)
    rows[size.rows - 1] = {
        {format(" … {} more", counted(rows.size() - size.rows + 1, "row")), tone::faint}};
  rows.resize(size.rows);
  return rows;
}

lines body_of(screen_state& state, extent size) {
  if (state.mode == focus::help || state.mode == focus::reader)
    return text_pane(state.mode == focus::help ? key_help() : state.detail, state.scrolled, size);
  const auto* entry = state.entry();
  if (entry == nullptr || entry->preview.empty())
    return list_pane(state, size);
  std::size_t from_the_top = 0;
  if (size.columns >= columns_for_two_panes) {
    const auto half = size.columns / 2;
    auto rows = list_pane(state, {half, size.rows});
    const auto right =
        text_pane(entry->preview, from_the_top, {size.columns - half - 1, size.rows});
    for (std::size_t n = 0; n < size.rows; ++n)
      rows[n] = joined(joined(fitted(rows[n], half), {{"│", tone::faint}}), right[n]);
    return rows;
  }
  const auto listed = std::clamp<std::size_t>(size.rows * 2 / 5, 1, state.list.entries.size());
  auto rows = list_pane(state, {size.columns, listed});
  rows.push_back(rule(size.columns));
  append_all(rows,
             text_pane(entry->preview, from_the_top, {size.columns, size.rows - rows.size()}));
  return rows;
}

}  // namespace

lines compose(screen_state& state, extent size) {
  if (size.columns < smallest_screen.columns || size.rows < smallest_screen.rows)
    return {fitted({{"The window is too small."}}, size.columns)};
  lines rows{tab_bar(state, size.columns)};
  if (state.shown == tab::dreams)
    std::copy_n(
        state.pipeline.begin(),
        std::min({state.pipeline.size(), most_pipeline_rows, size.rows / smallest_screen.rows}),
        std::back_inserter(rows));
  rows.insert(rows.end(), {remark_row(state, size.columns), rule(size.columns)});
  append_all(rows, body_of(state, {size.columns, size.rows - rows.size() - footer_rows}));
  rows.insert(rows.end(), {choices_row(state, size.columns), status_row(state)});
  for (auto& row : rows)
    row = fitted(row, size.columns);
  return rows;
}

}  // namespace gitmem::tui
