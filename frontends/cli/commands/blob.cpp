#include <cstdio>

#include "frontends/cli/note_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/note_shapes.hpp"
#include "pipeline/capture/blobs.hpp"
#include "storage/os/files.hpp"

namespace gitmem::cli {
namespace {

class blob_store_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("FILE", file_, "Up to 256 MB; it is kept as it is, and out of git").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto kept, here.submit(store_blob_request{file_.value()}));
    print_kept(here, kept, kept.key);
    if (here.out.is_terminal() && !here.wants_json)
      here.out.note(format("Refer to it as [blob:{}], or 'blob purge' will remove it.", kept.key));
    return {};
  }

 private:
  std::optional<fs::path> file_;
};

class blob_get_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("KEY", key_, "The blob's key, or its hash or file name alone").required();
    flags.value("--output", output_, "Write it to this file, not to standard output");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(const auto file, capture::find_blob(where.repo(), key_));
    if (!output_ && (here.wants_json || here.out.is_terminal())) {
      print_kept(here, {key_, file}, file.string());
      return {};
    }
    GITMEM_TRY(const auto bytes, storage::read_file(file));
    if (!output_)
      return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size()
                 ? result<void>{}
                 : storage::system_failure("write", "standard output");
    const auto target = storage::is_folder(*output_) ? *output_ / file.filename() : *output_;
    GITMEM_CHECK(storage::replace_file(target, bytes));
    print_kept(here, {key_, target}, target.string());
    return {};
  }

 private:
  std::string key_;
  std::optional<fs::path> output_;
};

class blob_list_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    const auto keys = where.has_project() ? capture::list_blobs(where.repo()) : strings{};
    if (here.prints_json())
      here.out.print(keys);
    else
      here.out.line(keys.empty() ? "There is no blob." : join(keys, "\n"));
    return {};
  }
};

class blob_purge_command final : public command {
 public:
  void declare(options& flags) override {
    flags.flag("--dry-run", request_.dry_run, "List them, and remove nothing");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto report, here.submit(request_));
    if (here.prints_json()) {
      here.out.print(encoded(report, request_));
      return {};
    }
    for (const auto& key : report.keys)
      here.out.line(key, style::dim);
    here.out.line(format("{} {}.", request_.dry_run ? "Would remove" : "Removed",
                         counted(report.keys.size(), "blob")));
    return {};
  }

 private:
  purge_blobs_request request_;
};

}  // namespace

void add_blob_commands(command_table& table) {
  constexpr auto group = command_group::continuity;
  table.add_parent({"blob", group, "Images and other files, kept out of git", "gitmem blob list"});
  table.add<blob_store_command>(
      {"blob store", group, "Keep a file, and print its key", "gitmem blob store flow.png"});
  table.add<blob_get_command>({"blob get", group, "Write a blob out",
                               "gitmem blob get 3fa1c07e/flow.png --output flow.png"});
  table.add<blob_list_command>({"blob list", group, "List the blobs' keys", "gitmem blob list"});
  table.add<blob_purge_command>({"blob purge", group, "Remove the blobs that nothing refers to",
                                 "gitmem blob purge --dry-run"});
}

}  // namespace gitmem::cli
