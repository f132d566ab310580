#include "pipeline/edit/backup/projection.hpp"

#include <algorithm>
#include <set>

#include "config/json.hpp"
#include "config/limits.hpp"
#include "messages/base/id.hpp"
#include "pipeline/edit/rewording.hpp"
#include "pipeline/facts/annotate.hpp"
#include "pipeline/facts/conventions.hpp"
#include "pipeline/facts/relations.hpp"
#include "pipeline/redact/typed_text.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/files.hpp"
#include "storage/repo/bundle.hpp"
#include "storage/state/removals.hpp"

namespace gitmem::edit::backup {
namespace {

constexpr std::string_view header_opening = "<!-- umx-memory:";
constexpr int projection_version = 1;

/// What the manifest says of one file.
struct exported_memory {
  std::string fact_id;
  std::string body_sha256;
  std::optional<fact> whole;  ///< With all its metadata. UMX 0.9.2 does not write it.

  bool had(const std::string& body) const {
    return sha256_hex(body) == body_sha256 || sha256_hex(body + '\n') == body_sha256 ||
           (whole && whole->text == fact_text(body));
  }
};

struct memory_file {
  json header;
  std::string body;
};

result<std::map<std::string, exported_memory>> read_manifest(const fs::path& folder) {
  std::map<std::string, exported_memory> entries;
  const auto file = folder / projection_manifest;
  if (!storage::stamp_of(file))
    return entries;
  const auto manifest = storage::read_file(file).and_then(json::parse);
  if (!manifest)
    return fail(errc::invalid, "{}: {}", file.string(), manifest.error().message);
  if ((*manifest)["format_version"].number() != projection_version ||
      !(*manifest)["entries"].is_array())
    return fail(errc::invalid, "{} needs format_version {} and an array of entries", file.string(),
                projection_version);
  for (const auto& entry : (*manifest)["entries"].items()) {
    const auto path = entry["path"].text();
    if (const auto found = storage::file_within(folder, path);
        !found && found.error().code != errc::not_found)
      return fail(errc::refused, "{}: {}", file.string(), found.error().message);
    auto& listed = entries[path] = {entry["fact_id"].text(), entry["body_sha256"].text()};
    if (const auto place = storage::place_of(repo_kind::project, entry["file"].text());
        place && !is_local(*place))
      if (auto item = storage::decode_fact(entry["line"].text(), *place))
        listed.whole = std::move(*item);
  }
  return entries;
}

result<memory_file> read_memory_file(const fs::path& folder, const std::string& path) {
  GITMEM_TRY(const auto file, storage::file_within(folder, path));
  GITMEM_TRY(const auto bytes, storage::read_file(file, limits::imported_file));
  if (valid_utf8(bytes) != bytes || bytes.find('\0') != std::string::npos)
    return fail(errc::invalid, "{} is not UTF-8; save it as UTF-8", file.string());
  memory_file read;
  strings lines;
  for (const auto typed : lines_of(without_bom(bytes))) {
    auto line = trim(typed);
    if (const auto closing = line.find("-->");
        line.starts_with(header_opening) && closing != std::string_view::npos) {
      const auto header =
          json::parse(line.substr(header_opening.size(), closing - header_opening.size()));
      if (!header || !header->is_object())
        return fail(errc::invalid, "{}: its umx-memory comment is no JSON object", file.string());
      read.header = *header;
      lines.clear();  // What stands above it is a title.
      line = trim(line.substr(closing + 3));
    }
    if (!line.empty())
      lines.emplace_back(line);
  }
  if (lines.size() > 1 && lines.front().starts_with("# "))
    lines.erase(lines.begin());
  read.body = join(lines, "\n");
  return read;
}

bool is_projected(const fact& item) {
  return item.place.shelf != fact_shelf::episodic;
}

/// An export replaces the folder's files, so the memory must know, or have removed, some of them.
result<void> check_is_own(const std::map<std::string, exported_memory>& earlier,
                          const storage::memory& memory, const workspace& where) {
  GITMEM_TRY(const auto buried, storage::graveyard::read(where.repo(), where.now));
  for (const auto& [path, listed] : earlier) {
    GITMEM_TRY(const auto stored, facts::fact_with_id(memory, listed.fact_id));
    if (stored || buried.removal_of(listed.fact_id) || buried.holds({.id = listed.fact_id}))
      return {};
  }
  if (earlier.empty())
    return {};
  return fail(errc::refused,
              "the folder holds the facts of another memory; name a new one, or take them in first "
              "with 'gitmem import --memories'");
}

/// Decides file by file what an import makes of the facts.
class memory_intake {
 public:
  memory_intake(const storage::memory& memory, storage::graveyard buried, const workspace& where)
      : memory_{memory}, buried_{std::move(buried)}, where_{where} {}

  result<void> take(const std::string& path, const memory_file& file,
                    const exported_memory* listed) {
    if (fact_text(file.body).empty())
      return pass_over(path, "it has no text; 'gitmem forget' removes a fact");
    GITMEM_TRY(auto text, checked_text(file.body, where_));
    auto id = listed != nullptr ? listed->fact_id : file.header["fact_id"].text();
    // A file that was copied and then changed is a new fact.
    if (!ids_.insert(id).second)
      id.clear();
    GITMEM_TRY(const auto stored, facts::fact_with_id(memory_, id));
    const bool is_unedited = listed != nullptr && listed->had(file.body);
    if (!stored)
      return add(path, file, std::move(text), id, is_unedited ? listed->whole : std::nullopt);
    if (is_unedited || stored->text == text)
      return {};
    if (!is_active(*stored) || (listed != nullptr && !listed->had(stored->text)))
      return pass_over(path,
                       "its fact has changed since the export; see 'gitmem history " + id + "'");
    report.changed.push_back(path);
    return reword(edits.revised({*stored}).front(), std::move(text), "human", memory_, where_,
                  edits);
  }

  facts::fact_edits edits;
  intake_report report;

 private:
  result<void> pass_over(const std::string& path, std::string_view why) {
    report.remarks.push_back(format("{} was passed over: {}", path, why));
    return {};
  }

  result<fact> new_fact(const memory_file& file, const std::string& text,
                        const std::string& id) const {
    fact item{
        .id = id.empty() ? new_id(where_.now) : one_line(id), .text = text, .created = where_.now};
    storage::mark_as_written_by_hand(item);
    const auto scope = from_name<fact_scope>(file.header["scope"].text());
    const auto topic = file.header["topic"].text();
    const bool has_path = scope && is_path_scope(*scope);
    if (!topic.empty() && (has_path || scope == fact_scope::tool || scope == fact_scope::machine))
      item.place.scope = scope.value();
    if (scope == fact_scope::project_private || scope == fact_scope::project_secret)
      item.place.scope = *scope;
    GITMEM_TRY(const auto rules, facts::read_conventions(where_.repo()));
    item.place.topic = topic.empty() ? facts::choose_topic(rules, text, {})
                       : has_path    ? encode_scope_path(decode_scope_path(topic))
                                     : topic_name(topic);
    item.hand_edited = false;
    facts::annotate(item);
    return item;
  }

  result<void> add(const std::string& path, const memory_file& file, std::string text,
                   const std::string& id, const std::optional<fact>& exported) {
    GITMEM_TRY(auto item, exported ? *exported : new_fact(file, text, id));
    item.text = std::move(text);
    if (buried_.holds(item))
      return pass_over(path, "its fact has been removed here");
    GITMEM_TRY(const auto alike,
               memory_.facts({.wording = wording_key(item.text)}, repo_kind::project));
    const auto topic_of = [](const fact& each) { return each.place.first_part(); };
    if (contains(alike, topic_of(item), topic_of) || (id.empty() && !alike.empty()) ||
        !added_.emplace(topic_of(item), wording_key(item.text)).second)
      return {};
    report.changed.push_back(path);
    edits.add(std::move(item));
    return {};
  }

  const storage::memory& memory_;
  storage::graveyard buried_;
  const workspace& where_;
  std::set<std::string> ids_;
  std::set<std::pair<fact_place, std::string>> added_;
};

}  // namespace

result<std::map<std::string, std::optional<std::string>>> project_memories(
    const fs::path& folder, const storage::memory& memory, const workspace& where) {
  GITMEM_TRY(auto facts, memory.facts({.shared_only = true}, repo_kind::project));
  std::erase_if(facts, std::not_fn(is_projected));
  std::set<std::string> texts;
  std::map<std::string, std::optional<std::string>> files;
  std::vector<json> entries;
  for (auto& item : facts) {
    redact::clean_typed_text(item);
    texts.insert(item.text);
    const auto path =
        format("{}--{}.md", topic_name(item.place.topic), replace_all(item.id, "/", "-"));
    json::members about{
        {"fact_id", item.id}, {"scope", name(item.place.scope)}, {"topic", item.place.topic}};
    files[path] = format("{} {} -->\n{}\n", header_opening,
                         replace_all(json::object(about).dump(), "-->", "--\\u003e"), item.text);
    about.insert(about.end(), {{"path", path},
                               {"body_sha256", sha256_hex(item.text)},
                               {"file", storage::path_of(item.place)},
                               {"line", storage::encode_fact(item)}});
    entries.push_back(json::object(about));
  }
  GITMEM_TRY(const auto earlier, read_manifest(folder));
  GITMEM_CHECK(check_is_own(earlier, memory, where));
  for (const auto& [path, listed] : earlier) {
    const auto file = read_memory_file(folder, path);
    if (file && !listed.had(file->body) && !texts.contains(fact_text(file->body)))
      return fail(errc::refused,
                  "{} was edited since the last export; import it with --memories, or delete it",
                  (folder / path).string());
    if (file)
      files.try_emplace(path);
  }
  files[projection_manifest] =
      json::object({{"entries", json::array(entries)}, {"format_version", projection_version}})
          .pretty() +
      '\n';
  return files;
}

result<decision<intake_report>> take_in_memories(const intake_request& request,
                                                 const workspace& where) {
  GITMEM_TRY(const auto manifest, read_manifest(request.folder));
  auto paths = storage::list_files(request.folder, ".md");
  if (paths.empty() && !storage::stamp_of(request.folder / projection_manifest))
    return fail(errc::not_found,
                "{} holds no .md file; 'gitmem export --format memories' writes them",
                request.folder.string());
  std::ranges::stable_partition(paths, [&](const auto& path) { return manifest.contains(path); });

  GITMEM_TRY(const auto memory, storage::memory::open(where));
  GITMEM_TRY(auto buried, storage::graveyard::read(where.repo(), where.now));
  memory_intake intake{memory, std::move(buried), where};
  for (const auto& path : paths) {
    GITMEM_TRY(const auto file, read_memory_file(request.folder, path));
    const auto listed = manifest.find(path);
    if (const auto taken =
            intake.take(path, file, listed == manifest.end() ? nullptr : &listed->second);
        !taken)
      return fail(taken.error().code, "{}: {}", (request.folder / path).string(),
                  taken.error().message);
  }
  intake.report.files_found = paths.size();
  decision<intake_report> decided{.report = std::move(intake.report)};
  if (!request.dry_run)
    decided.changes = intake.edits.changesets(
        where, format("umx: import {}", counted(decided.report.changed.size(), "memory file")));
  return decided;
}

}  // namespace gitmem::edit::backup
