#include "pipeline/capture/looks.hpp"

#include "config/checkout.hpp"
#include "config/projects.hpp"
#include "config/registry.hpp"
#include "pipeline/capture/capture.hpp"
#include "pipeline/capture/position.hpp"
#include "storage/os/files.hpp"

namespace gitmem::capture {
namespace {

constexpr auto last_look_file = "local/capture/last-look";
/// File times come from a coarser clock than ours.
constexpr std::chrono::seconds clock_slack{2};

/// A folder that is moved into place leaves its files' times alone, so these are told by their own:
/// the agent's folder, and in it those of projects and of dates.
std::string folders_in(const fs::path& folder, bool is_top = true) {
  auto all = folder.native() + iso_time(config::birth_of(folder));
  if (is_top || trim(folder.filename().native(), "0123456789").empty())
    for (const auto& name : storage::list_folders(folder))
      all += folders_in(folder / name, false);
  return all;
}

}  // namespace

look::look(const workspace& where, bool all_projects)
    : where_{where}, repo_{where.repo(all_projects ? repo_kind::user : repo_kind::project)} {
  const auto stored = config::read_small_file(repo_.root / last_look_file);
  const auto lines = lines_of(stored);
  if (lines.size() != 3 || lines[0] != conditions())
    return;
  const auto whole = parse_time(lines[1]).value_or(timestamp{});
  const auto last = parse_time(lines[2]).value_or(timestamp::max());
  if (last <= began_ && began_ - whole < std::chrono::days{1}) {
    last_whole_ = whole;
    changed_since_ = last - clock_slack;
  }
}

/// All that decides where a transcript belongs, and what is read of it.
std::string look::conditions() const {
  auto all = format("{} {}", readers_version, config::read_small_file(where_.home.config_file()));
  const auto known = config::registry::read(where_.home);
  for (const auto& entry : known.entries())
    all += config::encode(entry);
  for (const auto& [tool, folder] : transcript_folders(where_))
    all += folders_in(folder);
  for (const auto& slug : config::list_slugs(where_.home))
    all += iso_time(config::birth_of(where_.home.project_repo(slug).root / "local/capture"));
  return hex_hash(all);
}

changeset look::record() const {
  return {repo_,
          "umx: note a look at the transcripts",
          {put_file{last_look_file, format("{}\n{}\n{}\n", conditions(), iso_time(last_whole_),
                                           iso_time(began_))}}};
}

}  // namespace gitmem::capture
