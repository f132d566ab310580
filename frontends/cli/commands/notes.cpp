#include "frontends/cli/note_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/dream_output.hpp"
#include "pipeline/facts/relations.hpp"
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
    std::vector<note> found;
    for (auto& each : notes::read_notes(store.where))
      if (is_wanted(each.item, here))
        found.push_back(std::move(each.item));
    std::ranges::stable_sort(found, std::greater{}, &note::updated);
    keep_first(found, limit_.value_or(found.size()));
    if (here.wants_json) {
      here.out.print(
          json::array(found, [](const note& item) { return json::object(note_members(item)); }));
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
  bool is_wanted(const note& item, const context& here) const {
    const auto is_the_tag = [&](const std::string& label) { return lower(label) == lower(tag_); };
    return (kind_ ? item.kind == kind_ : !quotes_a_file(item.kind)) &&
           (tag_.empty() || std::ranges::any_of(item.tags, is_the_tag)) &&
           (here.asked_by == origin::person || !is_for_people_only(item.shelf));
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
    GITMEM_TRY(const auto store, here.read());
    GITMEM_TRY(const auto found, notes::find_note(name_, store.where));
    if (is_for_people_only(found.item.shelf))
      GITMEM_CHECK(facts::require_person(store.where, "read this note"));
    // A person has kept its credentials on purpose, and asks for them.
    if (found.item.shelf == note_shelf::secret)
      here.out.redact_with({});
    if (!here.wants_json) {
      here.out.line(trim(without_bom(found.content)));
      return {};
    }
    auto members = note_members(found.item);
    json::members others;
    for (const auto& [key, value] : found.item.foreign)
      others.emplace_back(key, json::parse_or_null(value));
    members.insert(members.end(), {{"fields", json::object(others)},
                                   {"path", (found.repo.root / found.path).string()},
                                   {"text", found.item.body}});
    here.out.print(json::object(members));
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
      here.out.print(json::object({{"dry_run", request_.dry_run},
                                   {"notes_read", report.notes_read},
                                   {"generated_files", paths},
                                   {"near_repeats", repeats},
                                   {"notes", json::array(report.cleaned, cleaned_json)}}));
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
  static json cleaned_json(const cleaned_note& each) {
    return json::object({{"id", each.id},
                         {"title", each.title},
                         {"generated_files", each.generated_files},
                         {"removed_because", json::text_or_null(each.removed_because)}});
  }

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
