#include "frontends/cli/parser/command.hpp"
#include "frontends/common/history.hpp"
#include "frontends/common/history_shapes.hpp"
#include "messages/base/id.hpp"
#include "storage/code_index/project_git.hpp"

namespace gitmem::cli {
namespace {

using report::answer_kind;

std::string in_repo(std::string_view repo, std::string_view name) {
  return format("{}{}{}", repo, repo.empty() ? "" : ":", name);
}

/// Why a list of the history is empty.
std::string why_no_history(const workspace& where, std::string_view otherwise) {
  const auto git = storage::project_git::open(where.project.checkout, where.env);
  if (!git)
    return git.error().message + '.';
  return std::string{git->resolve("HEAD") ? otherwise : "The repository has no commits yet."};
}

void show_answers(const output& out, const std::vector<report::answer>& answers) {
  std::vector<row> rows;
  for (const auto& found : answers) {
    const bool is_commit = found.kind == answer_kind::commit || found.kind == answer_kind::feature;
    const bool is_file = found.kind == answer_kind::file;
    auto id = is_commit ? in_repo(found.repo, project_commit{.hash = found.id}.short_hash())
                        : std::string{short_id(found.id)};
    auto text = is_file ? format("{}  {}", in_repo(found.repo, one_line(found.id)), found.text)
                        : found.text;
    if (!found.remark.empty())
      text += format(" [{}]", found.remark);
    if (is_file && !found.files.empty())
      text += format(" [with {}]", one_line(join(found.files, ", ")));
    rows.push_back({{format("{:.2f}", found.relevance), style::dim},
                    {name(found.kind), style::cyan},
                    {is_file ? "" : id, style::dim},
                    text});
    if (!found.excerpt.empty())
      rows.push_back({"", "", "", {found.excerpt, style::dim}});
  }
  out.table({}, rows);
}

class query_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("TEXT", words_, "A question, or plain words; double quotes ask for a phrase")
        .required();
    flags.value("--limit", asked_.limit, "At most this many answers");
    flags.value("--kind", asked_.only, "Only answers of this kind");
  }

  result<void> run(context& here) override {
    asked_.text = join(words_, " ");
    GITMEM_TRY(const auto answers, ask_history(here, asked_));
    if (here.wants_json)
      here.out.print(encoded(answers));
    else if (answers.empty())
      here.out.note("Nothing answers that. 'gitmem search --raw' looks through the sessions.");
    else
      show_answers(here.out, answers);
    return {};
  }

 private:
  strings words_;
  report::question asked_;
};

class file_for_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("TEXT", words_, "What the file does").required();
    flags.value("--limit", limit_, "At most this many files");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto found, ask_history(here, {join(words_, " "), limit_, answer_kind::file}));
    if (here.wants_json) {
      here.out.print(encoded_as<file_answer_view>(found));
      return {};
    }
    std::vector<row> rows;
    rows.reserve(found.size());
    for (const auto& file : found)
      rows.push_back({{in_repo(file.repo, one_line(file.id)), style::bold},
                      {format("{:.2f}", file.relevance), style::dim},
                      file.text});
    here.out.table({}, rows);
    if (rows.empty()) {
      GITMEM_TRY(const auto known, here.read());
      here.out.note(why_no_history(known.where, "No file matches; 'gitmem files' lists them."));
    }
    return {};
  }

 private:
  strings words_;
  std::size_t limit_ = 5;
};

class files_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_history(here));
    GITMEM_TRY(const auto files, code_history::files(known.where));
    if (here.wants_json)
      return print_with_features(here, files, known.where);
    std::vector<row> rows;
    rows.reserve(files.size());
    for (const auto& file : files)
      rows.push_back({{in_repo(file.repo, one_line(file.path)), style::bold}, file.purpose});
    here.out.table({}, rows);
    if (rows.empty())
      here.out.note(why_no_history(known.where,
                                   "No file is known. Run 'gitmem ingest log', and see "
                                   "git.src_dirs and git.file_extensions."));
    return {};
  }

 private:
  static result<void> print_with_features(const context& here,
                                          const std::vector<project_file>& files,
                                          const workspace& where) {
    GITMEM_TRY(const auto features, code_history::features(where));
    std::map<std::string, strings> related;
    for (const auto& [commit, status, why] : features)
      for (const auto& file : commit.files)
        if (status == feature_status::active)
          related[in_repo(commit.repo, file.path)].push_back(commit.feature);
    here.out.print(json::array(files, [&](const project_file& file) {
      return encoded(file_view{file, related[in_repo(file.repo, file.path)]});
    }));
    return {};
  }
};

class features_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("--status", status_, "Only features of this status");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto known, read_with_history(here));
    GITMEM_TRY(auto features, code_history::features(known.where));
    std::erase_if(features, [&](const code_history::feature& each) {
      return status_ && each.status != status_;
    });
    if (here.wants_json) {
      here.out.print(encoded(features));
      return {};
    }
    std::vector<row> rows;
    rows.reserve(features.size());
    for (const auto& [commit, status, why] : features)
      rows.push_back(
          {{in_repo(commit.repo, commit.short_hash()), style::dim},
           iso_date(commit.authored),
           {name(status), status == feature_status::active ? style::green : style::yellow},
           format("{}{}{}", commit.feature, why.empty() ? "" : format(" [{}]", why),
                  files_of(commit))});
    here.out.table({}, rows);
    if (rows.empty())
      here.out.note(why_no_history(known.where, "No features."));
    return {};
  }

 private:
  /// Those that it brought come first.
  static std::string files_of(const project_commit& commit) {
    constexpr std::size_t most_shown = 2;
    strings paths;
    for (const auto how : {file_change::added, file_change::modified})
      for (const auto& file : commit.files)
        if (file.how == how && paths.size() < most_shown)
          paths.push_back(one_line(file.path));
    const auto more = commit.files.size() - paths.size();
    return paths.empty() ? ""
                         : format("  ({}{})", join(paths, ", "),
                                  more > 0 ? format(" and {} more", more) : "");
  }

  std::optional<feature_status> status_;
};

}  // namespace

void add_query_commands(command_table& table) {
  table.add<query_command>({"query", command_group::daily,
                            "Ask facts, decisions, commits and files at once",
                            "gitmem query \"why did we drop Redis\""});
  table.add<features_command>({"features", command_group::history, "List what has been built",
                               "gitmem features --status deprecated"});
  table.add<files_command>({"files", command_group::history,
                            "List the project's files, each with its purpose", "gitmem files"});
  table.add<file_for_command>({"file-for", command_group::history,
                               "Find the file that does something",
                               "gitmem file-for \"rate limiting\""});
}

}  // namespace gitmem::cli
