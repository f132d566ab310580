#include "pipeline/capture/entire.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <set>

#include <re2/re2.h>
#include <unistd.h>

#include "config/limits.hpp"
#include "pipeline/capture/naming.hpp"
#include "pipeline/capture/reader.hpp"
#include "storage/os/process.hpp"
#include "storage/sessions/reading.hpp"

namespace gitmem::capture::entire {
namespace {

constexpr std::string_view branch = "entire/checkpoints/v1";

result<std::string> git(strings arguments, const workspace& where, std::string input = {}) {
  arguments.insert(arguments.begin(), "git");
  GITMEM_TRY(auto done, storage::run_program({.arguments = std::move(arguments),
                                              .cwd = where.project.checkout,
                                              .env = where.env,
                                              .input = std::move(input),
                                              .timeout = std::chrono::minutes{10}}));
  if (done.exit_code != 0)
    return fail(errc::invalid, "cannot read Entire's checkpoints: {}", one_line(done.err));
  return std::move(done.out);
}

/// One session's folder in one checkpoint.
struct copy {
  std::string metadata;  ///< A blob, as are the parts.
  strings parts;  ///< A long transcript is cut into `full.jsonl`, `full.jsonl.001` and so on.
};

/// The branch may be here or only at a remote, and later versions give each checkpoint a ref.
result<std::vector<copy>> copies_in(const workspace& where) {
  GITMEM_TRY(const auto tips,
             git({"for-each-ref", "--format=%(objectname)", format("refs/heads/{}", branch),
                  format("refs/remotes/*/{}", branch), "refs/entire/checkpoints"},
                 where));
  std::map<std::string, copy> by_metadata;
  const auto listed = lines_of(tips);
  for (const auto tip : std::set(listed.begin(), listed.end())) {
    GITMEM_TRY(const auto files,
               git({"ls-tree", "-r", "-z", "--full-tree", std::string{tip}}, where));
    std::map<fs::path, copy> by_folder;
    for (const auto entry : split(files, std::string_view{"\0", 1})) {
      const auto tab = entry.find('\t');  // MODE TYPE HASH, and then the path
      const auto blob = split(entry.substr(0, tab)).back();
      const fs::path path = entry.substr(tab + 1);
      if (path.filename() == "metadata.json")
        by_folder[path.parent_path()].metadata = blob;
      else if (path.filename() == "full.jsonl" || path.stem() == "full.jsonl")
        by_folder[path.parent_path()].parts.emplace_back(blob);
    }
    for (auto& [folder, each] : by_folder)
      if (!each.metadata.empty() && !each.parts.empty())
        by_metadata.emplace(each.metadata, each);
  }
  std::vector<copy> copies;
  for (auto& [metadata, each] : by_metadata)
    copies.push_back(std::move(each));
  return copies;
}

/// Takes the line `HASH blob SIZE` off the output of `git cat-file`. Nothing for a missing blob.
std::optional<std::size_t> take_size(std::string_view& output) {
  const auto header = output.substr(0, output.find('\n'));
  output.remove_prefix(std::min(header.size() + 1, output.size()));
  std::size_t size = 0;
  const auto digits = header.substr(header.rfind(' ') + 1);
  return std::from_chars(digits.data(), digits.data() + digits.size(), size).ec == std::errc{}
             ? std::optional{size}
             : std::nullopt;
}

std::string_view take_content(std::string_view& output) {
  const auto size = take_size(output);
  const auto content = output.substr(0, size.value_or(0));
  output.remove_prefix(size ? std::min(*size + 1, output.size()) : 0);
  return content;
}

/// Entire names an agent as its makers do: "Claude Code", "Factory AI Droid".
agent agent_called(std::string_view title) {
  const auto lowered = lower(title);
  for (const auto tool : all_of<agent>())
    if (contains(split(lowered, " -"), split(name(tool), "-").front()))
      return tool;
  return agent::claude_code;
}

/// A folder that only this user can read, for as long as it is in scope.
class scratch_folder {
 public:
  scratch_folder() {
    std::error_code no_folder;
    std::string pattern = fs::temp_directory_path(no_folder) / "gitmem-XXXXXX";
    if (!no_folder && ::mkdtemp(pattern.data()) != nullptr)
      path_ = pattern;
  }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code gone;
    fs::remove_all(path_, gone);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Readers take a session's id and format from its file's name.
result<fs::path> unpack(const transcript& listed, const workspace& where, const fs::path& folder) {
  static const re2::LazyRE2 own_id{R"((?:\d{4}-\d\d-\d\d-)?([\w-]{1,100}))"};
  GITMEM_TRY(const auto blobs,
             git({"cat-file", "--batch"}, where, join(listed.checkpoint, "\n") + '\n'));
  std::string content;
  for (std::string_view rest = blobs; !rest.empty();)
    if (content += take_content(rest); !content.ends_with('\n'))
      content += '\n';
  std::string id;
  if (!RE2::FullMatch(listed.source_session_id, *own_id, &id))
    id = hex_hash(listed.source_session_id);
  const bool is_document = static_cast<bool>(document{}.parse(content)["messages"]);
  auto file = folder / (id + (is_document ? ".json" : ".jsonl"));
  GITMEM_CHECK(storage::append_to_file(file, content));
  return file;
}

/// Early versions named every agent "Agent", so the other readers get their turn.
std::optional<transcript> described(const fs::path& file, agent likeliest, const workspace& where) {
  std::vector tools{likeliest};
  std::ranges::remove_copy(all_of<agent>(), std::back_inserter(tools), likeliest);
  for (const auto tool : tools)
    if (const auto found = reader_of(tool).describe(file, search{where});
        found && found->size() == 1 && (found->front().started || tool == likeliest))
      return found->front();
  return std::nullopt;
}

/// The user's own sessions are on the branch too, and their transcripts are the better source.
bool is_the_users(const std::string& session, const repo_ref& repo) {
  const auto file = stored_session(repo, session);
  if (!file)
    return false;
  const auto stored = storage::read_session(repo, *file);
  return !stored || !stored->meta.by_others;
}

}  // namespace

result<std::vector<transcript>> find_sessions(const workspace& where) {
  if (!storage::is_folder(where.project.checkout))
    return fail(errc::not_found, "{} has no checkout on this machine", where.project.slug);
  GITMEM_TRY(const auto copies, copies_in(where));
  if (copies.empty())
    return fail(errc::not_found,
                "this repository has no checkpoints of Entire's; if its remote has, run `git fetch "
                "origin {0}:{0}`",
                branch);
  std::string metadata_blobs;
  std::string part_blobs;
  for (const auto& each : copies) {
    metadata_blobs += each.metadata + '\n';
    part_blobs += join(each.parts, "\n") + '\n';
  }
  GITMEM_TRY(const auto all_metadata, git({"cat-file", "--batch"}, where, metadata_blobs));
  GITMEM_TRY(const auto all_sizes, git({"cat-file", "--batch-check"}, where, part_blobs));

  std::map<std::string, std::pair<std::size_t, transcript>> latest;
  std::string_view metadata = all_metadata;
  std::string_view sizes = all_sizes;
  for (document parser; const auto& each : copies) {
    const auto about = parser.parse(take_content(metadata));
    std::size_t size = 0;
    for (std::size_t part = 0; part < each.parts.size(); ++part)
      size += take_size(sizes).value_or(limits::transcript_document + 1);
    transcript listed{.tool = agent_called(about["agent"].text()),
                      .source_session_id = std::string{about["session_id"].text()},
                      .modified = about["created_at"].time().value_or(timestamp{}),
                      .revision = join(each.parts, " "),
                      .details = {{"branch", std::string{about["branch"].text()}}},
                      .checkpoint = each.parts};
    if (listed.source_session_id.empty() || size == 0 || size > limits::transcript_document)
      continue;
    auto& best = latest[listed.source_session_id];
    if (std::pair{listed.modified, size} > std::pair{best.second.modified, best.first})
      best = {size, std::move(listed)};
  }
  std::vector<transcript> found;
  for (auto& [id, best] : latest)
    found.push_back(std::move(best.second));
  std::ranges::stable_sort(found, {}, &transcript::modified);
  return found;
}

result<decision<std::vector<captured_session>>> read_session(const transcript& listed,
                                                             const workspace& where, bool dry_run) {
  const auto repo = where.repo();
  // Holds the copy that was read last, and on a second line the session that it became.
  const auto mark = format("local/capture/entire-{:016x}", stable_hash(listed.source_session_id));
  GITMEM_TRY(const auto marked, storage::read_file_or_empty(repo.root / mark));
  const auto nothing_new = [&](std::string_view session) {
    const auto stored = storage::find_session(repo, session);
    if (!stored)
      return decision<std::vector<captured_session>>{};
    return decision<std::vector<captured_session>>{
        .report = {{.tool = std::string{name(listed.tool)},
                    .project = where.project.slug,
                    .session_id = std::string{session},
                    .source_session_id = listed.source_session_id,
                    .session_file = repo.root / stored->path}}};
  };
  if (const auto last = lines_of(marked); last.size() == 2 && last[0] == listed.revision)
    return nothing_new(last[1]);

  const scratch_folder scratch;
  if (scratch.path().empty())
    return storage::system_failure("make", "a temporary folder");
  GITMEM_TRY(const auto file, unpack(listed, where, scratch.path()));
  auto source = described(file, listed.tool, where);
  if (!source)
    return decision<std::vector<captured_session>>{};
  source->by_others = true;
  source->filed_in = where.project.checkout;
  source->modified = listed.modified;
  if (!contains(source->details, "branch", &decltype(source->details)::value_type::first))
    source->details.push_back(listed.details.front());
  if (const auto session = session_id_of(*source, repo); is_the_users(session, repo))
    return nothing_new(session);

  GITMEM_TRY(auto decided, read_transcript(*source, where, dry_run));
  if (decided.report.empty())
    return decided;
  auto& report = decided.report.front();
  report.source_file.clear();
  if (dry_run || report.quarantined)
    return decided;
  if (decided.changes.empty())
    decided.changes.push_back({repo, "umx: capture checkpoint"});
  decided.changes.front().operations.emplace_back(
      put_file{mark, format("{}\n{}\n", listed.revision, report.session_id)});
  return decided;
}

}  // namespace gitmem::capture::entire
