#include "frontends/cli/note_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/dream_output.hpp"
#include "frontends/common/note_shapes.hpp"
#include "frontends/common/permissions.hpp"
#include "pipeline/notes/shelves.hpp"

namespace gitmem::cli {
namespace {

class notes_list_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--kind", kind_, "Only this kind; without it, all but those that quote a file");
    flags.value("--tag", tag_, "Only with this tag");
    flags.value("--limit", limit_, "Only the latest so many");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto store, here.read());
    auto found = readable_notes(store.where);
    std::erase_if(found, [this](const note& item) { return !is_wanted(item); });
    std::ranges::stable_sort(found, std::greater{}, &note::updated);
    keep_first(found, limit_.value_or(found.size()));
    if (here.wants_json) {
      here.out.print(encoded(found));
      return {};
    }
    std::vector<listed> rows;
    for (const auto& item : found) {
      strings label{std::string{name(item.kind)}};
      add_once(label, one_line(item.status));
      add_once(label, item.shelf == note_shelf::shared ? "" : name(item.shelf));
      rows.push_back({item.id, join(label, ", "), item.title});
    }
    show_list(here.out, "Kind", rows, "No notes. `gitmem learn` saves one.");
    return {};
  }

 private:
  bool is_wanted(const note& item) const {
    const auto is_the_tag = [&](const std::string& label) { return lower(label) == lower(tag_); };
    return (kind_ ? item.kind == kind_ : !quotes_a_file(item.kind)) &&
           (tag_.empty() || std::ranges::any_of(item.tags, is_the_tag));
  }

  std::optional<note_kind> kind_;
  std::string tag_;
  std::optional<std::size_t> limit_;
};

class notes_show_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("ID", name_, "The note's key, or any unique part of its id").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto found, read_note(here, name_));
    if (here.wants_json)
      here.out.print(encoded(whole_note_view{found.item, found.repo.root / found.path}));
    else
      here.out.line(trim(without_bom(found.content)));
    return {};
  }

 private:
  std::string name_;
};

class cleanup_generated_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--dry-run", request_.dry_run, "Show what would go, and write nothing");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(request_));
    std::size_t paths = 0;
    std::size_t repeats = 0;
    for (const auto& each : report.cleaned) {
      paths += each.generated_files.size();
      repeats += each.removed_because.empty() ? 0U : 1U;
    }
    if (here.wants_json) {
      here.out.print(encoded(cleanup_view{report, request_.dry_run, paths, repeats}));
      return {};
    }
    for (const auto& each : report.cleaned)
      here.out.cells(
          {{each.id, style::dim},
           one_line(each.title) + ':',
           {each.removed_because.empty() ? shorten(join(each.generated_files, ", "), longest_fact)
                                         : each.removed_because,
            style::yellow}});
    here.out.line(format("{} {} and {} from {}.", request_.dry_run ? "Would clear" : "Cleared",
                         counted(paths, "generated path"), counted(repeats, "near repeat"),
                         counted(report.notes_read, "note")));
    return {};
  }

 private:
  cleanup_request request_;
};

}  // namespace

void add_notes_commands(command_table& table) {
  constexpr auto group = command_group::continuity;
  table.add<notes_list_command>(
      {"notes", group, "List and show notes", "gitmem notes --kind github-pr"});
  table.add<notes_list_command>(
      {"notes list", group, "List the notes, the latest first", "gitmem notes list --tag search"});
  table.add<notes_show_command>(
      {"notes show", group, "Print one note", "gitmem notes show github-pr:acme/shop#7"});
  table.add<cleanup_generated_command>({"cleanup-generated", command_group::curating,
                                        "Clear generated files and near repeats from notes",
                                        "gitmem cleanup-generated --dry-run"});
}

}  // namespace gitmem::cli
