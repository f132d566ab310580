#include <algorithm>
#include <cstdio>

#include "config/projects.hpp"
#include "frontends/cli/brief_view.hpp"
#include "frontends/cli/command.hpp"
#include "messages/continuity_job.hpp"
#include "pipeline/continuity/blobs.hpp"
#include "pipeline/continuity/diary.hpp"
#include "pipeline/recall/artifacts.hpp"
#include "storage/files.hpp"

namespace gitmem::cli {
namespace {

void print_kept(const context& here, const kept_report& kept, std::string_view plain) {
  for (const auto& remark : kept.remarks)
    here.out.note(remark);
  if (here.wants_json)
    here.out.print(json::object({{"key", kept.key}, {"path", kept.file.string()}}));
  else
    here.out.line(plain);
}

class context_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("PROJECT", project_, "By default the one around the current folder");
    flags.flag("--short", request_.for_session, "A short one, to start a session with");
    flags.flag("--session", request_.for_session, "").hidden();  // Elsewhere it names one.
    flags.value("--limit", request_.limit, "The most entries");
    flags.value("--max-bytes", request_.max_bytes, "The most bytes (32768; 6144 with --short)");
  }

  result<void> run(context& here) override {
    if (!project_.empty()) {
      GITMEM_TRY(here.cwd, config::find_project_folder(project_, here.env, here.cwd));
    }
    request_.client = config::calling_agent(here.env);
    GITMEM_TRY(const auto known, here.read());
    GITMEM_TRY(const auto made, continuity::make_brief(request_, known.memory, known.where));
    if (here.wants_json)
      here.out.print(brief_json(made, known.where));
    else
      here.out.line(std::string_view{made.text}.substr(0, made.text.size() - 1));
    return {};
  }

 private:
  std::string project_;
  continuity::brief_request request_;
};

class diary_append_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("WORDS", words_, "What happened").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto kept, here.submit(diary_request{join(words_, " ")}));
    print_kept(here, kept, kept.file.string());
    return {};
  }

 private:
  strings words_;
};

class diary_read_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(const auto diary, continuity::read_diary(where));
    if (here.wants_json)
      here.out.print(json::array(continuity::diary_entries(diary), [](const auto& entry) {
        return json::object({{"date", entry.date}, {"text", entry.text}});
      }));
    else if (!trim(diary).empty())
      here.out.line(trim(diary));
    else if (here.out.is_terminal())
      here.out.line("The diary is empty. Start it with: gitmem diary append WORDS");
    return {};
  }
};

std::vector<recall::artifact> readable_artifacts(const workspace& where, const output& out) {
  auto all = recall::read_artifacts(where);
  if (const auto files = recall::list_artifact_files(where).size(); files > all.size())
    out.note(
        format("{} cannot be read; 'gitmem doctor' says why", counted(files - all.size(), "file")));
  return all;
}

std::string_view artifact_status(const recall::artifact& drawn) {
  return drawn.invalidated ? "invalidated" : "active";
}

json artifact_json(const recall::artifact& drawn) {
  return json::object({{"artifact_id", drawn.id},
                       {"conclusion", drawn.conclusion},
                       {"evidence", drawn.evidence},
                       {"confidence", drawn.confidence},
                       {"invalidates_when", drawn.invalidates_when},
                       {"created_at", drawn.created},
                       {"status", artifact_status(drawn)},
                       {"invalidation_reason", json::text_or_null(drawn.invalidation_reason)},
                       {"body", drawn.body},
                       {"path", drawn.path}});
}

class artifact_add_command final : public command {
 public:
  void declare(options& flags) override {
    const auto words = flags.value("CONCLUSION", words_, "One sentence that makes sense alone");
    flags.value("--conclusion", request_.conclusion, "The same as CONCLUSION").excludes(words);
    flags.value("--evidence", request_.evidence, "What it rests on; may be repeated");
    flags.value("--invalidates-when", request_.invalidates_when,
                "A condition that names a file, a folder or a date; may be repeated");
    flags.value("--confidence", request_.confidence, "From 0 to 1");
    flags.value("--body", request_.body, "The reasoning at length");
    flags.value("--id", request_.id, "By default it is made of the conclusion");
  }

  result<void> run(context& here) override {
    request_.conclusion += join(words_, " ");
    if (request_.conclusion.empty())
      return fail(errc::usage, "give the conclusion");
    GITMEM_TRY(const auto kept, here.submit(request_));
    print_kept(here, kept, kept.key);
    return {};
  }

 private:
  artifact_request request_;
  strings words_;
};

class artifact_list_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    const auto all = readable_artifacts(where, here.out);
    if (here.wants_json) {
      here.out.print(json::array(all, artifact_json));
      return {};
    }
    for (const auto& drawn : all)
      here.out.cells(
          {{drawn.id, style::cyan},
           {format("[{}]", artifact_status(drawn)), drawn.invalidated ? style::red : style::dim},
           drawn.conclusion});
    if (all.empty() && here.out.is_terminal())
      here.out.line("There is no artifact. Save one with: gitmem artifact add CONCLUSION");
    return {};
  }
};

class artifact_show_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("ID", id_, "The artifact's id, or any unique part of it").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    auto found = readable_artifacts(where, here.out);
    const bool is_whole = contains(found, id_, &recall::artifact::id);
    std::erase_if(found, [&](const recall::artifact& each) {
      return is_whole ? each.id != id_ : !contains(lower(each.id), lower(id_));
    });
    if (found.empty())
      return fail(errc::not_found, "no artifact has the id '{}'; 'gitmem artifact list' shows them",
                  one_line(id_));
    if (found.size() > 1 && !is_whole)
      return fail(errc::invalid, "'{}' is part of several ids, such as {} and {}; give more of it",
                  one_line(id_), found[0].id, found[1].id);
    if (here.wants_json)
      here.out.print(artifact_json(found.front()));
    else
      show(here.out, found.front());
    return {};
  }

 private:
  static void show(const output& out, const recall::artifact& drawn) {
    out.line(drawn.conclusion, style::bold);
    std::vector<row> rows{{{"id", style::dim}, drawn.id},
                          {{"status", style::dim}, artifact_status(drawn)}};
    const auto add = [&](std::string_view label, const strings& values) {
      for (const auto& value : values)
        if (!value.empty())
          rows.push_back({{label, style::dim}, one_line(value)});
    };
    add("because", {drawn.invalidation_reason});
    add("drawn", {drawn.created ? iso_date(*drawn.created) : ""});
    add("confidence", {drawn.confidence ? format("{}", *drawn.confidence) : ""});
    add("evidence", drawn.evidence);
    add("invalid when", drawn.invalidates_when);
    out.table({}, rows);
    if (!drawn.body.empty())
      out.line("\n" + drawn.body);
  }

  std::string id_;
};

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
    GITMEM_TRY(const auto file, continuity::find_blob(where.repo(), key_));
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
    const auto keys = where.has_project() ? continuity::list_blobs(where.repo()) : strings{};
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
      here.out.print(json::object(
          {{"dry_run", request_.dry_run}, {"purged", report.keys}, {"count", report.keys.size()}}));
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

void add_continuity_commands(command_table& table) {
  constexpr auto group = command_group::continuity;
  table.add<context_command>({"context", group, "Print a brief of where a project stands",
                              "gitmem context shop --short --max-bytes 4000"});
  table.add_parent(
      {"diary", group, "Your own log of a project, kept out of git", "gitmem diary read"});
  table.add<diary_append_command>({"diary append", group, "Add an entry under today's date",
                                   "gitmem diary append Tried the new tax client"});
  table.add<diary_read_command>({"diary read", group, "Print the diary", "gitmem diary read"});
  table.add_parent({"artifact", group, "Conclusions with their evidence", "gitmem artifact list"});
  table.add<artifact_add_command>(
      {"artifact add", group, "Save a conclusion, and when it stops holding",
       "gitmem artifact add \"The cart cap protects the tax service\" --evidence \"Load test of 3 "
       "May\" --invalidates-when \"app/tax.py changes\""});
  table.add<artifact_list_command>(
      {"artifact list", group, "List the conclusions", "gitmem artifact list"});
  table.add<artifact_show_command>(
      {"artifact show", group, "Show a conclusion in full", "gitmem artifact show cart-cap"});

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
