#include "frontends/common/fact_editing.hpp"

#include "messages/base/id.hpp"
#include "storage/os/files.hpp"

namespace gitmem::inline common {

result<void> place_request(remember_request& request, const wanted_place& wanted,
                           const fs::path& cwd) {
  using enum saved_for;
  const bool is_folder = wanted.path.ends_with('/') || storage::is_folder(cwd / wanted.path);
  const auto implied = !wanted.tool.empty()  ? tool
                       : wanted.path.empty() ? project
                       : is_folder           ? folder
                                             : file;
  const auto scope = wanted.scope.value_or(implied);
  const bool has_path = scope == folder || scope == file;
  if ((!wanted.path.empty() && !has_path) || (!wanted.tool.empty() && scope != tool))
    return fail(errc::usage, "a fact of the scope {} is tied to no file, folder or tool",
                name(scope));

  constexpr std::array scopes{fact_scope::project, fact_scope::project_private,
                              fact_scope::user,    fact_scope::project,
                              fact_scope::machine, fact_scope::tool,
                              fact_scope::folder,  fact_scope::file};
  request.scope = scopes.at(static_cast<std::size_t>(scope));
  request.target = wanted.path + wanted.tool;
  if (request.target.empty())
    request.target = scope == folder ? "." : scope == tool ? request.client : "";
  if (request.target.empty() && (scope == file || scope == tool))
    return fail(errc::usage, "name the {0} that the fact is about, with --{0}", name(scope));
  if (scope == work_in_progress)
    request.tags.emplace_back(tag::work_in_progress);
  return {};
}

void declare_id(cli::options& flags, std::string& id) {
  const auto named = flags.value("--fact", id, "The fact's id, or any unique part of it");
  flags.value("ID", id, "The same as --fact").excludes(named);
}

void print_change(const context& here, const fact_change& change) {
  if (here.wants_json)
    here.out.print(json::object({{"fact_id", change.id},
                                 {"text", change.text},
                                 {"change", name(change.kind)},
                                 {"detail", json::text_or_null(change.detail)}}));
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
    here.out.print(json::array(settled, [](const settlement& each) {
      return json::object(
          {{"winner_id", each.winner_id}, {"loser_id", each.loser_id}, {"reason", each.reason}});
    }));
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

}  // namespace gitmem::inline common
