#include "frontends/cli/fact_output.hpp"

#include "config/projects.hpp"
#include "frontends/common/fact_shapes.hpp"
#include "messages/base/id.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

std::string shelf_label(const fact_place& place) {
  if (is_path_scope(place.scope))
    return "./" + decode_scope_path(place.topic);
  if (place.scope == fact_scope::project)
    return place.topic;
  return format("{} ({})", place.topic, replace_all(name(place.scope), "project_", ""));
}

}  // namespace

void declare_id(options& flags, std::string& id) {
  const auto named = flags.value("--fact", id, "The fact's id, or any unique part of it");
  flags.value("ID", id, "The same as --fact").excludes(named);
}

void print_change(const context& here, const fact_change& change) {
  if (here.wants_json)
    here.out.print(encoded(change));
  else
    here.out.line(change.id);
  // A write that awaits review has said so itself.
  if (!here.prints_json() && here.notices.empty())
    here.out.note(format("{}: {}", name(change.kind), one_line(change.text)));
}

void print_saved(const context& here, const fact_change& change, std::string_view typed) {
  print_change(here, change);
  if (change.kind == change_kind::quarantined)
    here.out.note(format("Held for review ({}); see 'gitmem quarantine list'.", change.detail));
  else if (contains(change.text, "[REDACTED:") && !contains(typed, "[REDACTED:"))
    here.out.note("A secret was left out: " + change.text);
}

void show_settlements(const context& here, const std::vector<settlement>& settled) {
  if (here.prints_json()) {
    here.out.print(encoded(settled));
    return;
  }
  std::vector<row> rows;
  for (const auto& [winner_id, winner, loser_id, loser, reason] : settled) {
    rows.push_back({{"kept", style::green},
                    {short_id(winner_id), style::dim},
                    format("{} ({})", winner, reason)});
    rows.push_back({{"retired", style::red}, {short_id(loser_id), style::dim}, loser});
  }
  if (!rows.empty())
    here.out.table({}, rows);
}

void print_facts(const output& out, const std::vector<fact>& facts) {
  std::vector<row> rows;
  for (const auto& item : facts) {
    if (!out.is_terminal())
      out.line(format("{} [{}] {}", item.id, item.place.topic, item.text));
    else
      rows.push_back({{short_id(item.id), style::dim},
                      format("{}", item.strength),
                      {shelf_label(item.place), style::cyan},
                      {item.last_verified ? iso_date(*item.last_verified) : "-", style::dim},
                      item.text});
  }
  if (!rows.empty())
    out.table({"ID", "S", "TOPIC", "VERIFIED", "FACT"}, rows);
}

std::string how_to_get_facts(const workspace& where) {
  if (!storage::is_folder(where.home.root))
    return "'gitmem setup' connects your agents, and learns from their transcripts.";
  const auto others = where.has_project() ? 0 : config::list_slugs(where.home).size();
  return others > 0
             ? format("'gitmem projects' lists {} elsewhere, and --project NAME acts in one.",
                      counted(others, "project"))
             : "Facts are learned as your agents work here, and 'gitmem remember' saves one.";
}

}  // namespace gitmem::cli
