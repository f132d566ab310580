#include "storage/git/packing.hpp"

#include <algorithm>

#include "storage/os/lock.hpp"
#include "storage/os/process.hpp"

namespace gitmem::storage::inline git {
namespace {

constexpr auto pack_lock = "local/pack.lock";
constexpr std::chrono::minutes longest_packing{20};

result<std::string> run_packer(strings arguments, const repo_ref& repo, environment env) {
  // A user's own settings, such as a limit on a pack's size, are not meant for this repo.
  env.variables["GIT_CONFIG_GLOBAL"] = "/dev/null";
  // Sessions share little with each other, so a larger window finds no more.
  arguments.insert(arguments.begin(), {"git", "--git-dir=.git", "-c", "pack.threads=1", "-c",
                                       "pack.windowMemory=64m", "-c", "pack.window=4"});
  GITMEM_TRY(auto ran, run_program({.arguments = std::move(arguments),
                                    .cwd = repo.root,
                                    .env = std::move(env),
                                    .timeout = longest_packing}));
  if (ran.exit_code != 0)
    return fail(errc::io, "git cannot pack {}: {}", repo.root.string(), one_line(ran.err));
  return std::move(ran.out);
}

}  // namespace

bool has_many_loose_objects(const repo_ref& repo) {
  constexpr std::size_t many = 1500;
  constexpr std::size_t folders = 256;
  constexpr auto sample = names("00", "40", "80", "c0");
  std::size_t found = 0;
  for (const auto folder : sample)
    found += list_files(repo.root / ".git/objects" / folder, "").size();
  return found * folders / sample.size() > many;
}

result<void> pack_repo(const repo_ref& repo, const environment& env) {
  const auto lock = lock_file(repo.root / pack_lock, {});
  if (!lock)
    return {};
  const auto packed = run_packer({"repack", "-d", "-q", "-n", "--geometric=2"}, repo, env);
  return packed || packed.error().code == errc::not_found ? result<void>{} : fail(packed.error());
}

result<descriptor> lock_packing(const repo_ref& repo) {
  return lock_file(repo.root / pack_lock, longest_packing);
}

result<void> drop_unreachable(const repo_ref& repo, const strings& files, timestamp since) {
  const auto objects = repo.root / ".git/objects";
  strings arguments{"pack-objects", "--all", "--delta-base-offset", "-q"};
  strings kept;
  // Git touches a pack whenever one of its objects is written again, but never its index.
  for (const auto& file : files)
    if (const auto stamp = stamp_of((objects / file).replace_extension(".idx"));
        file.ends_with(".pack") && stamp &&
        std::chrono::nanoseconds{stamp->modified_ns} < since.time_since_epoch()) {
      arguments.push_back("--keep-pack=" + fs::path{file}.filename().string());
      kept.push_back(fs::path{file}.stem());
    }
  arguments.emplace_back(".git/objects/pack/pack");
  environment env;
  env.variables["PATH"] = config::current_environment()["PATH"];
  GITMEM_TRY(const auto written,
             run_packer(std::move(arguments), repo, env).map_error([](const error& cause) {
               return error{cause.code,
                            cause.message + "; the old commits stay until this is run again"};
             }));
  for (const auto hash : lines_of(written))
    kept.push_back(format("pack-{}", hash));
  GITMEM_CHECK(sync_files({objects / "pack"}));  // Git has synced the pack itself.
  for (const auto& file : files) {
    const bool stays = file == "info/alternates" || contains(kept, fs::path{file}.stem().string());
    if (std::error_code refused; !stays && (fs::remove(objects / file, refused), refused))
      return fail(errc::io, "cannot remove {}: {}", (objects / file).string(), refused.message());
  }
  return {};
}

}  // namespace gitmem::storage::inline git
