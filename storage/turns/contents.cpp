#include "storage/turns/contents.hpp"

#include <unordered_map>

#include "storage/os/bytes.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline turns {
namespace {

constexpr auto contents_file = "contents";

}  // namespace

std::vector<unreadable> contents::problems() const {
  std::vector<unreadable> found;
  for (const auto& each : sessions)
    if (!each.problem.empty())
      found.push_back({each.file.path, 0, each.problem});
  return found;
}

fs::path turns_folder(const repo_ref& repo) {
  return repo.root / "local/index.turns";
}

contents read_contents(const repo_ref& repo) {
  const auto stored = read_file(turns_folder(repo) / contents_file).value_or("");
  bytes::reader packed{stored};
  auto listed = packed.made<contents>();
  return packed.read_whole() && listed.version == turns_version ? std::move(listed) : contents{};
}

result<void> write_contents(const repo_ref& repo, const contents& listed) {
  const auto folder = turns_folder(repo);
  bytes::writer packed;
  packed.put(listed);
  GITMEM_CHECK(replace_file(folder / contents_file, packed.written));
  for (const auto& name : list_files(folder, ""))
    if (std::error_code gone; name != contents_file && !contains(listed.segments, name))
      fs::remove(folder / name, gone);
  return {};
}

result<std::vector<segment>> open_segments(const repo_ref& repo, const contents& listed) {
  std::vector<segment> opened;
  for (const auto& name : listed.segments) {
    GITMEM_TRY(auto each, segment::open(turns_folder(repo) / name));
    opened.push_back(std::move(each));
  }
  return opened;
}

session_changes changes_since(const contents& listed, const repo_ref& repo) {
  std::unordered_map<std::string_view, const indexed_session*> known;
  for (const auto& each : listed.sessions)
    known.emplace(each.id(), &each);
  session_changes changes;
  for (auto& file : list_sessions(repo))
    if (const auto before = known.extract(file.id); !before ||
                                                    before.mapped()->file.path != file.path ||
                                                    before.mapped()->file.stamp != file.stamp)
      changes.changed.push_back(std::move(file));
  for (const auto& [id, each] : known)
    changes.gone.push_back(each->number);
  return changes;
}

}  // namespace gitmem::storage::inline turns
