#include "pipeline/report/brief.hpp"

#include <algorithm>
#include <ranges>

#include "messages/base/id.hpp"
#include "pipeline/facts/eligibility.hpp"
#include "pipeline/notes/diary.hpp"
#include "pipeline/notes/handovers.hpp"
#include "pipeline/notes/shelves.hpp"
#include "pipeline/recall/artifacts.hpp"
#include "pipeline/recall/rendering.hpp"
#include "pipeline/recall/work_in_progress.hpp"
#include "pipeline/redact/typed_text.hpp"
#include "pipeline/report/episodes.hpp"
#include "pipeline/text/documents.hpp"
#include "storage/os/files.hpp"

namespace gitmem::report {
namespace {

/// In the order in which they are shown, and get what room is left.
enum class brief_section {
  handover,
  work_in_progress,
  tasks,
  open_notes,
  rules,
  commands,
  conclusions,
  facts,
  notes,
  diary
};
constexpr auto names_of(brief_section) {
  return names("Handover", "Work in progress", "Open tasks", "Unresolved", "Rules", "Commands",
               "Conclusions", "Facts", "Recent notes", "Diary");
}

constexpr std::size_t smallest_brief = 100;
constexpr std::size_t longest_entry = 400;
/// Each section gets so many entries before any gets more.
constexpr std::size_t first_share = 2;

struct brief_entry {
  std::string text;
  std::string ending;  ///< Its id or date, which survives shortening.
};

struct chosen_entry {
  brief_section section = brief_section::facts;
  std::string line;
  bool is_shortened = false;
};

using brief_material = std::map<brief_section, std::vector<brief_entry>>;

brief_section section_for(const fact& item, const workspace& where) {
  if (contains(item.tags, tag::work_in_progress) && !recall::has_led_a_session(item.id, where))
    return brief_section::work_in_progress;
  if (item.task)
    return brief_section::tasks;
  if (item.kind == fact_kind::rule || item.place.shelf == fact_shelf::principles)
    return brief_section::rules;
  return item.kind == fact_kind::command ? brief_section::commands : brief_section::facts;
}

void add_facts(std::vector<fact> facts, const cue& asked, const workspace& where,
               brief_material& material) {
  for (auto& item : facts) {
    if ((item.task && !is_open_task(item)) || (item.expires && *item.expires <= where.now) ||
        !recall::applies(item, asked, where) || !facts::has_earned_its_place(item) ||
        facts::is_stale(item, where))
      continue;
    redact::clean_typed_text(item);
    const bool has_path = is_path_scope(item.place.scope);
    material[section_for(item, where)].push_back(
        {format("{}{}", has_path ? format("./{}: ", decode_scope_path(item.place.topic)) : "",
                item.text),
         format("[{}]", short_id(item.id))});
  }
}

void add_notes(std::vector<note> all, bool for_session, brief_material& material) {
  std::ranges::stable_sort(all, std::greater{}, &note::updated);
  for (const auto& item : all) {
    if (item.shelf == note_shelf::quarantine || (for_session && quotes_a_file(item.kind)))
      continue;
    const bool is_open = notes::is_unresolved(item);
    auto statements = text::paragraphs_of(head_bytes(item.body, 4 * longest_entry));
    std::erase(statements, item.title);
    material[is_open ? brief_section::open_notes : brief_section::notes].push_back(
        {format("{}{}{}{}", item.title, is_open ? format(" ({})", item.status) : "",
                statements.empty() ? "" : ": ", join(statements, " · ")),
         format("[{}, {}]", short_id(item.id), iso_date(item.updated))});
  }
}

std::string written_handover(const workspace& where) {
  if (!where.has_project())
    return "";
  return std::string{trim(text::read_document(where.repo().root / config::layout::handover))};
}

/// What somebody wrote for the next session, and then where this branch's work stands.
result<void> add_handover(const workspace& where, brief_material& material) {
  const auto handover = written_handover(where);
  const auto title = text::document::parse(handover).title;
  const auto written = parse_time(title.substr(title.rfind(' ') + 1));
  for (auto& statement : text::paragraphs_of(handover, 2 * longest_entry))
    material[brief_section::handover].push_back(
        {std::move(statement), written ? format("[{}]", iso_date(*written)) : ""});
  GITMEM_TRY(const auto work, where_work_stands(where));
  for (const auto& [item, state] : work)
    material[brief_section::handover].push_back(
        {recall::story_of_episode(item, state), format("[{}]", short_id(item.id))});
  return {};
}

result<brief_material> gather_material(const brief_request& request, const storage::memory& memory,
                                       const workspace& where) {
  brief_material material;
  GITMEM_CHECK(add_handover(where, material));
  GITMEM_TRY(auto facts, memory.facts({.order = storage::fact_order::most_trusted_first}));
  add_facts(std::move(facts), {.client = request.client}, where, material);
  GITMEM_TRY(auto written, memory.notes());
  add_notes(std::move(written), request.for_session, material);
  for (const auto& drawn : recall::read_artifacts(where))
    if (!drawn.invalidated)
      material[brief_section::conclusions].push_back({drawn.conclusion, format("[{}]", drawn.id)});
  GITMEM_TRY(const auto diary, request.for_session ? "" : notes::read_diary(where));
  const auto entries = notes::diary_entries(diary);
  for (const auto& [date, text] : entries | std::views::reverse)
    material[brief_section::diary].push_back({text, format("[{}]", date)});
  return material;
}

class brief_writer {
 public:
  brief_writer(std::string title, const brief_material& material, std::size_t max_bytes)
      : title_{std::move(title)}, material_{material}, max_bytes_{max_bytes} {}

  /// Takes entries until their lines alone would pass a limit.
  void choose(std::size_t limit) {
    std::map<brief_section, std::size_t> taken;
    std::size_t bytes = 0;
    for (const auto share : {std::size_t{1}, first_share, limit})
      for (const auto& [section, entries] : material_)
        for (auto& next = taken[section];
             next < std::min(share, entries.size()) && chosen_.size() < limit && bytes < max_bytes_;
             ++next) {
          const auto whole = recall::inert(entries[next].text);
          const auto text = shorten(whole, std::min(longest_entry, max_bytes_ / 4));
          const auto line = format("- {} {}", text, recall::inert(entries[next].ending));
          chosen_.push_back({section, format("{}\n", trim(line)), text != whole});
          bytes += chosen_.back().line.size();
        }
  }

  /// Gives up the entries that were chosen last, until headings and footer fit too.
  brief finish() && {
    auto made = render(true);
    while (made.text.size() > max_bytes_ && !chosen_.empty()) {
      chosen_.pop_back();
      made = render(true);
    }
    if (made.text.size() <= max_bytes_)
      return made;
    title_.clear();
    return render(false);
  }

 private:
  brief render(bool names_sections) const {
    brief made{.text = title_, .max_bytes = max_bytes_, .entries = chosen_.size()};
    strings cuts;
    std::size_t all_cuts = 0;
    for (const auto& [section, entries] : material_) {
      std::size_t shown = 0;
      for (const auto& entry : chosen_)
        if (entry.section == section) {
          made.text += (shown++ == 0 ? format("\n## {}\n", name(section)) : "") + entry.line;
          made.shortened += entry.is_shortened ? 1 : 0;
        }
      if (const auto cut = entries.size() - shown; cut > 0) {
        made.left_out.emplace_back(lower(name(section)), cut);
        cuts.push_back(format("{} {}", lower(name(section)), cut));
        all_cuts += cut;
      }
    }
    auto account = cuts.empty()     ? std::string{"nothing left out"}
                   : names_sections ? "left out: " + join(cuts, ", ")
                                    : format("{} left out", all_cuts);
    if (made.shortened > 0)
      account += format("; {} shortened", made.shortened);
    // The size counts its own digits.
    const auto footer = [&](std::size_t size) {
      return format("\n({} of {} bytes; {})\n", size, max_bytes_, account);
    };
    auto size = made.text.size();
    while (made.text.size() + footer(size).size() != size)
      size = made.text.size() + footer(size).size();
    made.text += footer(size);
    return made;
  }

  std::string title_;
  const brief_material& material_;
  std::size_t max_bytes_;
  std::vector<chosen_entry> chosen_;
};

}  // namespace

result<std::string> latest_handover(const workspace& where) {
  GITMEM_TRY(const auto work, where_work_stands(where));
  if (work.empty() || work.front().item.is_finished())
    return written_handover(where);
  const auto& left = work.front();
  const auto written = storage::stamp_of(where.repo().root / config::layout::handover);
  if (written && written->modified() >= left.item.started)
    return written_handover(where);
  return std::string{trim(notes::encode_handover(describe_episode(left), left.item.ended))};
}

result<brief> make_brief(const brief_request& request, const storage::memory& memory,
                         const workspace& where) {
  constexpr std::size_t session_bytes = 6144;
  constexpr std::size_t full_bytes = 32768;
  const auto max_bytes =
      request.max_bytes.value_or(request.for_session ? session_bytes : full_bytes);
  if (max_bytes < smallest_brief)
    return fail(errc::invalid, "a brief needs at least {} bytes, to say what it left out",
                smallest_brief);
  GITMEM_TRY(const auto material, gather_material(request, memory, where));
  brief_writer writer{format("# Context of {}\n", one_line(project_label(where))), material,
                      max_bytes};
  writer.choose(request.limit.value_or(max_bytes));
  return std::move(writer).finish();
}

}  // namespace gitmem::report
