#pragma once

#include <map>

#include "config/json.hpp"
#include "config/system.hpp"
#include "config/workspace.hpp"
#include "storage/os/process.hpp"
#include "tests/support/check.hpp"

namespace gitmem::test {

/// For a test that needs strace, systemd or GNU tools.
inline const doctest::skip linux_only{config::is_macos};

class temp_folder {
 public:
  temp_folder();
  temp_folder(const temp_folder&) = delete;
  temp_folder& operator=(const temp_folder&) = delete;
  ~temp_folder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

void write(const fs::path& file, std::string_view content);
std::string read(const fs::path& file);
/// A path in gitmem's own source tree.
fs::path source_path(std::string_view relative);

/// One user's machine: an empty home, no daemon, nothing inherited, and one git project, `shop`.
class sandbox {
  temp_folder folder_;

 public:
  using files = std::map<std::string, std::string>;

  sandbox();
  /// Waits for the work that hooks left in the background.
  ~sandbox();

  fs::path root = folder_.path();
  fs::path home = root / "home";
  fs::path umx = home / ".umx";
  environment env;
  fs::path project = root / "code/shop";
  fs::path memory = umx / "projects/shop";  ///< Exists after the first write.

  /// Runs the real `gitmem`, by default in `project`.
  storage::program_result call(const strings& arguments, const std::string& input = {},
                               const fs::path& cwd = {}) const;
  /// The same for a command that must succeed; returns its output.
  std::string run(const strings& arguments, const std::string& input = {},
                  const fs::path& cwd = {}) const;
  json run_json(const strings& arguments) const;
  /// Saves a fact and returns its id.
  std::string remember(const std::string& text, const strings& flags = {}) const;

  std::string git(const fs::path& repo, const strings& arguments) const;
  /// Makes another repository under `code/`, with one commit.
  fs::path add_project(const std::string& folder, const files& content = {}) const;
  workspace where() const;

  /// Whether any file or git object under the memory home has these bytes.
  bool holds(std::string_view bytes) const;
  bool has_processes() const;
  /// Waits until no gitmem process of this home is left.
  void settle() const;
};

}  // namespace gitmem::test
