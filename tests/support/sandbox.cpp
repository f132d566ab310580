#include "tests/support/sandbox.hpp"

#include <algorithm>
#include <thread>

#include "messages/base/id.hpp"
#include "storage/os/system.hpp"

namespace gitmem::test {
namespace {

strings prefixed(strings first, const strings& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

}  // namespace

temp_folder::temp_folder()
    : path_{fs::canonical(fs::temp_directory_path()) / format("gm{}", lower(short_id(new_id())))} {
  fs::create_directories(path_);
}

temp_folder::~temp_folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void write(const fs::path& file, std::string_view content) {
  must(storage::replace_file(file, content));
}

std::string read(const fs::path& file) {
  return must(storage::read_file(file));
}

fs::path source_path(std::string_view relative) {
  return fs::path{GITMEM_SOURCE_DIR} / relative;
}

sandbox::sandbox() {
  fs::create_directories(home);
  env.variables = {{"PATH", storage::own_program().parent_path().string() + ":/usr/bin:/bin" +
                                (config::is_macos ? ":/opt/homebrew/bin" : "")},
                   {"HOME", home},
                   {"UMX_HOME", umx},
                   {"UMX_DAEMON", "off"},
                   {"LANG", "C.UTF-8"}};
  add_project("shop");
}

sandbox::~sandbox() {
  settle();
}

storage::program_result sandbox::call(const strings& arguments, const std::string& input,
                                      const fs::path& cwd) const {
  const auto program = storage::own_program().parent_path() / "gitmem";
  return must(storage::run_program({.arguments = prefixed({program}, arguments),
                                    .cwd = cwd.empty() ? project : cwd,
                                    .env = env,
                                    .input = input}));
}

std::string sandbox::run(const strings& arguments, const std::string& input,
                         const fs::path& cwd) const {
  auto done = call(arguments, input, cwd);
  INFO("gitmem ", join(arguments, " "), ": ", done.err);
  REQUIRE(done.exit_code == 0);
  return std::move(done.out);
}

json sandbox::run_json(const strings& arguments) const {
  return must(json::parse(run(prefixed(arguments, {"--json"}))));
}

std::string sandbox::remember(const std::string& text, const strings& flags) const {
  return std::string{trim(run(prefixed({"remember", text}, flags)))};
}

std::string sandbox::git(const fs::path& repo, const strings& arguments) const {
  const strings git = {"git", "-c", "user.name=Test", "-c", "user.email=test@example.com"};
  auto done =
      must(storage::run_program({.arguments = prefixed(git, arguments), .cwd = repo, .env = env}));
  INFO("git ", join(arguments, " "), ": ", done.err);
  REQUIRE(done.exit_code == 0);
  return std::move(done.out);
}

fs::path sandbox::add_project(const std::string& folder, const files& content) const {
  auto path = root / "code" / folder;
  fs::create_directories(path);
  for (const auto& [name, text] : content)
    write(path / name, text);
  git(path, {"init", "-q", "-b", "main"});
  git(path, {"add", "-A"});
  git(path, {"commit", "-q", "--allow-empty", "-m", "Start " + folder});
  return path;
}

workspace sandbox::where() const {
  return must(config::find_workspace(env, project));
}

bool sandbox::holds(std::string_view bytes) const {
  const auto paths = storage::list_files(umx, "", storage::depth::recursive);
  return std::ranges::any_of(paths, [&](const std::string& path) {
    if (path.ends_with("/.git/HEAD"))
      return contains(
          git((umx / path).parent_path(), {"cat-file", "--batch-all-objects", "--batch"}), bytes);
    return contains(storage::read_file(umx / path).value_or(""), bytes);
  });
}

bool sandbox::has_processes() const {
  const auto mark = "UMX_HOME=" + umx.string() + '\0';
  return std::ranges::any_of(storage::system::all_processes(), [&](const auto& process) {
    // macOS gives the variables with the arguments.
    const auto variables =
        config::is_macos ? process.arguments()
                         : storage::read_file(format("/proc/{}/environ", process.id)).value_or("");
    // A program that is just being started shows none yet.
    std::error_code gone;
    return contains(variables, mark) ||
           (variables.empty() &&
            fs::read_symlink(format("/proc/{}/exe", process.id), gone).filename() ==
                "gitmem-engine");
  });
}

void sandbox::settle() const {
  for (int tries = 0; tries < 3000 && has_processes(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
}

}  // namespace gitmem::test
