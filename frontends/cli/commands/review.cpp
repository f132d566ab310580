
#include "frontends/cli/given_text.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/common/permissions.hpp"
#include "frontends/common/review_shapes.hpp"
#include "messages/base/id.hpp"
#include "pipeline/edit/approval.hpp"
#include "pipeline/edit/quarantine.hpp"
#include "pipeline/notes/shelves.hpp"
#include "pipeline/report/why.hpp"

namespace gitmem::cli {
namespace {

constexpr std::size_t longest_title = 100;

void report_changes(const context& here, const std::vector<fact_change>& changes) {
  if (here.wants_json)
    here.out.print(encoded(changes));
  else if (here.out.is_terminal())
    show_changes(here.out, changes);
  else
    for (const auto& change : changes)
      here.out.cells({change.id, name(change.kind)});
}

class list_drafts final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, here.read());
    GITMEM_TRY(const auto drafts, edit::listed_drafts(store.memory));
    std::vector<json> items;
    std::vector<listed> rows;
    const auto add = [&](const auto& item, std::string text) {
      items.push_back(encoded(item));
      rows.push_back({item.id, tag::reason_among(item.tags), std::move(text)});
    };
    for (const auto& item : drafts)
      add(draft_view{item}, item.text);
    for (const auto& filed : notes::read_notes(store.where, note_shelf::drafts))
      add(draft_note_view{filed.item}, "note: " + filed.item.title);
    if (here.wants_json)
      here.out.print(json::array(items));
    else
      show_list(here.out, "Waits for", rows, "No drafts wait.");
    return {};
  }
};

class review_drafts final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, read_for_judging(here));
    const auto& where = store.where;
    GITMEM_TRY(const auto drafts, edit::listed_drafts(store.memory));
    const auto draft_notes = notes::read_notes(where, note_shelf::drafts);
    const auto count = drafts.size() + draft_notes.size();
    if (count == 0)
      here.out.line("No drafts wait.");
    for (std::size_t n = 0; n < count; ++n) {
      const auto place = format("{}/{}", n + 1, count);
      const auto* written = n < drafts.size() ? nullptr : &draft_notes[n - drafts.size()].item;
      const auto& id = written != nullptr ? written->id : drafts[n].id;
      if (written != nullptr) {
        show(here.out, *written, place);
      } else {
        GITMEM_TRY(const auto told, report::explain(id, store.memory, where));
        show(here.out, told, place);
      }
      const auto key = ask_for_choice(here.out, {"skip", "accept", "drop"});
      if (key == 'q')
        break;
      if (key == 's')
        continue;
      // Each answer is written at once, so that leaving midway loses none.
      GITMEM_TRY(const auto report,
                 here.submit(drafts_request{key == 'a' ? verdict::accept : verdict::drop, {id}}));
      show_changes(here.out, report.changes);
    }
    return {};
  }

 private:
  static void show(const output& out, const note& item, const std::string& place) {
    out.line();
    out.cells({{place, style::dim}, {item.title, style::bold}});
    out.line(item.body);
  }

  static void show(const output& out, const report::explanation& told, const std::string& place) {
    out.line();
    out.cells({{place, style::dim}, {told.item.text, style::bold}});
    out.line(format("  {}, waits for: {}", short_id(told.item.id),
                    replace_all(tag::reason_among(told.item.tags), "_", " ")),
             style::dim);
    for (const auto& [source, role, words] : told.quotations)
      if (!words.empty())
        out.line(
            format("  {}, {}, {}: \"{}\"", iso_date(source.time), source.tool, name(role), words));
    if (!told.earlier.empty())
      out.line("  would replace: " + told.earlier.back().text, style::yellow);
  }
};

class judge_drafts final : public command {
 public:
  explicit judge_drafts(verdict word) : request_{word} {}

  void declare(options& flags) override {
    const auto ids =
        flags.value("ID", request_.ids, "The drafts, each by any unique part of its id");
    flags.flag("--all", request_.all, "Every draft").excludes(ids);
  }

  result<void> run(context& here) override {
    if (request_.ids.empty() && !request_.all)
      return fail(errc::usage, "name a draft by its id, or give --all");
    GITMEM_TRY(const auto report, here.submit(request_));
    report_changes(here, report.changes);
    return {};
  }

 private:
  drafts_request request_;
};

class list_held final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, here.read());
    GITMEM_TRY(const auto items, edit::list_quarantine(store.memory, store.where));

    if (here.wants_json) {
      here.out.print(json::array(items, [&](const edit::held_item& item) {
        return encoded(held_view{item, readable_title(item, store.where)});
      }));
      return {};
    }
    std::vector<listed> rows;
    for (const auto& item : items)
      rows.push_back({item.id, item.reason,
                      format("{}: {}", item.kind(),
                             shorten(readable_title(item, store.where), longest_title))});
    show_list(here.out, "Reason", rows, "The quarantine is empty.");
    return {};
  }
};

class open_held final : public command {
 public:
  void declare(options& flags) override {
    flags.value("ID", id_, "Any unique part of the id").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, here.read());
    GITMEM_TRY(const auto items, edit::list_quarantine(store.memory, store.where));
    GITMEM_TRY(const auto item, edit::find_held(id_, items));
    GITMEM_TRY(const auto text, edit::open_held(item, store.where));
    if (here.wants_json) {
      here.out.print(encoded(held_view{item, text}));
      return {};
    }
    here.out.line(format("{} {}, held for {}", item.kind(), item.id, item.reason), style::yellow);
    here.out.line(trim(text));
    return {};
  }

 private:
  std::string id_;
};

class judge_held final : public command {
 public:
  explicit judge_held(verdict word) : request_{word} {}

  void declare(options& flags) override {
    flags.value("ID", request_.ids, "Any unique part of each id").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(request_));
    report_changes(here, report.changes);
    return {};
  }

 private:
  quarantine_request request_;
};

}  // namespace

void add_review_commands(command_table& table) {
  constexpr auto group = command_group::review;
  table.add_parent({"drafts", group, "Facts that wait for your word", "gitmem drafts review"});
  table.add<list_drafts>({"drafts list", group, "List the drafts", "gitmem drafts list"});
  table.add<review_drafts>(
      {"drafts review", group, "Go through the drafts one by one", "gitmem drafts review"});
  table.add<judge_drafts>(
      {"drafts accept", group, "Make drafts facts", "gitmem drafts accept 7QK2MZ"},
      verdict::accept);
  table.add<judge_drafts>(
      {"drafts drop", group, "Drop drafts for good", "gitmem drafts drop --all"}, verdict::drop);

  table.add_parent(
      {"quarantine", group, "Text that was held back as unsafe", "gitmem quarantine list"});
  table.add<list_held>(
      {"quarantine list", group, "List what is held, and why", "gitmem quarantine list"});
  table.add<open_held>(
      {"quarantine open", group, "Read one item in full", "gitmem quarantine open 7QK2MZ"});
  table.add<judge_held>({"quarantine release", group, "Let items into the memory",
                         "gitmem quarantine release 7QK2MZ"},
                        verdict::accept);
  table.add<judge_held>(
      {"quarantine drop", group, "Delete items for good", "gitmem quarantine drop 7QK2MZ"},
      verdict::drop);
}

}  // namespace gitmem::cli
