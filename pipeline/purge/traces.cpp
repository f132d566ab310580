#include "pipeline/purge/traces.hpp"

#include <algorithm>
#include <memory>

#include "config/json.hpp"
#include "config/paths.hpp"
#include "messages/base/id.hpp"
#include "pipeline/code_history/codebase.hpp"
#include "pipeline/facts/links.hpp"
#include "pipeline/facts/trust.hpp"
#include "storage/codec/fact_line.hpp"
#include "storage/codec/fact_paths.hpp"
#include "storage/os/gzip.hpp"
#include "storage/state/sessions.hpp"

namespace gitmem::purge {
namespace {

/// How a file can hold something of a session.
enum class trace_holder {
  none,
  transcript,
  archive,
  archive_index,
  facts,
  sidecar,
  lines,  ///< A log or a summary, of which single lines go.
  audit,  ///< The same, and the words of what is no fact go too: any session may have given them.
  lists,  ///< A JSON object, of whose arrays single items go.
  whole,  ///< A note or a record, which goes if it has anything of the session.
};

bool is_under(std::string_view path, std::initializer_list<std::string_view> folders) {
  return std::ranges::any_of(folders, [&](auto folder) { return path.starts_with(folder); });
}

trace_holder holder_at(std::string_view path, const std::string& session) {
  using enum trace_holder;
  const auto file = path.substr(path.rfind('/') + 1);
  if (is_under(path, {"sessions/", "local/quarantine/", "local/waiting/"}) &&
      (file == session + ".jsonl" || file == session + ".jsonl.gz" ||
       file == session + ".meta.json"))
    return transcript;
  if (path == storage::archive_path(file.substr(0, file.rfind(".jsonl"))))  // Another's own.
    return none;
  if (path.starts_with("sessions/"))
    return file.ends_with(".gz") ? archive : file.ends_with("-index.json") ? archive_index : none;
  if (file.ends_with(".umx.json") && file != ".umx.json")
    return sidecar;
  if (storage::place_of(repo_kind::project, path))
    return facts;
  if (is_under(path, {"meta/ledger/", "local/blobs/", config::layout::local_removals}))
    return none;
  if (path.starts_with("notes/") || (path.starts_with("local/") && contains(path, "notes/")) ||
      path == config::layout::automatic_handover)
    return whole;
  if (is_under(path, {"local/secret/", "local/quarantine/"}))
    return none;
  if (path.starts_with("local/injection-audit."))
    return audit;
  if (is_under(path, {"context/", "local/context/", config::layout::memory_index,
                      config::layout::lint_report, "meta/NOTICE", code_history::briefs_folder}) ||
      (is_under(path, {"local/", "meta/"}) && (contains(file, ".jsonl") || file.ends_with(".log"))))
    return lines;
  if (!path.starts_with("local/") || !file.ends_with(".json"))
    return none;
  return is_under(path, {"local/dreams/", "local/capture/"}) ? whole : lists;
}

/// Each line with its end, as `change` gives it back.
std::string map_lines(std::string_view content, auto change) {
  std::string kept;
  while (!content.empty()) {
    const auto end = std::min(content.find_first_of("\r\n"), content.size() - 1);
    const auto line = content.substr(0, end + (content.substr(end, 2) == "\r\n" ? 2 : 1));
    content.remove_prefix(line.size());
    kept += change(line);
  }
  return kept;
}

/// The object without some of its members; nothing if it has none of them.
std::optional<json::members> members_without(const json& object, auto goes) {
  auto members = object.entries();
  const auto removed = std::erase_if(members, [&](const auto& each) { return goes(each.first); });
  return removed > 0 ? std::optional{std::move(members)} : std::nullopt;
}

std::string without_quoted_words(std::string_view audit_line) {
  const auto record = json::parse_or_null(audit_line);
  const auto kept = members_without(record, [](const std::string& key) { return key == "text"; });
  return kept && record["item_kind"].text() != "fact" ? json::object(*kept).dump() + '\n'
                                                      : std::string{audit_line};
}

class trace_remover {
 public:
  explicit trace_remover(traces gone) : gone_{std::move(gone)} {
    // A short name may be any word, and only counts where JSON quotes it, once or twice.
    constexpr std::size_t shortest_telling = 16;
    for (const auto& id : {gone_.session, gone_.source_id})
      if (!id.empty())
        names_.insert(names_.end(), {json{id}.dump(), format("\\\"{}\\\"", id)});
    if (gone_.session.size() >= shortest_telling)
      names_.push_back(format(" {}\n", gone_.session));
    for (const auto& id : gone_.ids)
      add_once(marks_, id.size() >= shortest_telling ? std::string{short_id(id)} : json{id}.dump());
    for (const auto& text : gone_.texts) {
      marks_.push_back(text);
      add_once(marks_, shorten(text, code_history::longest_brief_line));
      add_once(marks_, trim(json{text}.dump(), "\""));
    }
  }

  bool concerns(std::string_view path) const {
    return holder_at(path, gone_.session) != trace_holder::none;
  }

  std::optional<std::string> file(std::string_view path, std::string_view content) const {
    switch (holder_at(path, gone_.session)) {
      case trace_holder::transcript:
        return std::nullopt;
      case trace_holder::archive:
        return archive(content);
      case trace_holder::archive_index:
        return archive_index(content);
      case trace_holder::facts:
        return facts(content, storage::place_of(repo_kind::project, path).value());
      case trace_holder::sidecar:
        return sidecar(content);
      case trace_holder::lines:
        return map_lines(content, [&](std::string_view line) {
          return names_session(line) || has_fact(line) || heads_topic(line) ? "" : line;
        });
      case trace_holder::audit:
        return map_lines(content, [&](std::string_view line) {
          return names_session(line) || has_fact(line) ? "" : without_quoted_words(line);
        });
      case trace_holder::lists:
        return lists(content);
      case trace_holder::whole:
        if (names_session(content) || (path.ends_with(".json") && has_fact(content)))
          return std::nullopt;
        break;
      case trace_holder::none:
        break;
    }
    return std::string{content};
  }

  /// Subjects hold ids at most, and keep the log readable.
  std::string message(std::string_view text) const {
    return map_lines(text, [&](std::string_view line) {
      return line.data() != text.data() && has_fact(line) ? "" : line;
    });
  }

 private:
  bool names_session(std::string_view text) const {
    return std::ranges::any_of(names_, [&](const std::string& id) { return contains(text, id); });
  }

  bool has_fact(std::string_view text) const {
    return std::ranges::any_of(marks_,
                               [&](const std::string& mark) { return contains(text, mark); });
  }

  bool heads_topic(std::string_view line) const {
    const auto words = line.starts_with("##") || line.starts_with('|')
                           ? split(line, "#| \r\n")
                           : std::vector<std::string_view>{};
    return !words.empty() && gone_.topics.contains(std::string{words.front()});
  }

  std::optional<std::string> archive(std::string_view compressed) const {
    const auto content = storage::gunzip(compressed);
    if (!content)
      return std::string{compressed};
    const auto kept = map_lines(*content, [&](std::string_view line) {
      const bool is_it = contains(line, "session_id") &&
                         (names_session(line) || contains(line, "\\u")) &&
                         json::parse_or_null(line)["session_id"].text() == gone_.session;
      return is_it ? "" : line;
    });
    if (kept.size() == content->size())
      return std::string{compressed};
    return kept.empty() ? std::nullopt : std::optional{storage::gzip(kept)};
  }

  std::optional<std::string> archive_index(std::string_view content) const {
    const auto kept = members_without(json::parse_or_null(content),
                                      [&](const std::string& id) { return id == gone_.session; });
    if (!kept)
      return std::string{content};
    return kept->empty() ? std::nullopt : std::optional{json::object(*kept).pretty()};
  }

  std::string lists(std::string_view content) const {
    const auto has_trace = [&](const json& item) {
      const auto text = item.dump();
      return names_session(text) || has_fact(text);
    };
    auto members = json::parse_or_null(content).entries();
    bool has_changed = false;
    for (auto& [key, value] : members)
      if (auto items = value.items(); std::erase_if(items, has_trace) > 0) {
        value = json::array(items);
        has_changed = true;
      }
    return has_changed ? json::object(members).dump() : std::string{content};
  }

  std::optional<std::string> sidecar(std::string_view content) const {
    if (!has_fact(content))
      return std::string{content};
    const auto kept =
        members_without(json::parse_or_null(content)["facts"],
                        [&](const std::string& id) { return gone_.ids.contains(id); });
    if (!kept)
      return std::string{content};
    if (kept->empty())
      return std::nullopt;
    return json::object({{"facts", json::object(*kept)}}).pretty();
  }

  std::optional<std::string> facts(std::string_view content, const fact_place& place) const {
    const auto kept = map_lines(content, [&](std::string_view line) {
      const bool has_trace = names_session(line) || has_fact(line);
      const auto item = has_trace && storage::is_fact_line(line)
                            ? storage::decode_fact(trim(line), place)
                            : result<fact>{fail(errc::not_found, "it has no trace")};
      if (!item)
        return std::string{line};
      // An old version of a fact that stays may have rested on the session alone.
      if (gone_.ids.contains(item->id) || came_from(*item, gone_.session))
        return std::string{};
      return cites(*item, gone_.session) ? storage::encode_fact(without_traces(*item, gone_)) + '\n'
                                         : std::string{line};
    });
    const bool is_emptied =
        kept.size() < content.size() && std::ranges::all_of(
                                            lines_of(kept),
                                            [](auto line) {
                                              return trim(line).empty() || line.starts_with('#') ||
                                                     line.starts_with("schema_version");
                                            });
    return is_emptied ? std::nullopt : std::optional{kept};
  }

  traces gone_;
  strings names_;
  strings marks_;
};

}  // namespace

bool came_from(const fact& item, std::string_view session) {
  return item.from.session == session;
}

bool cites(const fact& item, std::string_view session) {
  return came_from(item, session) || contains(item.from.sessions, session) ||
         contains(item.support, session, &evidence::session);
}

fact without_traces(fact item, const traces& gone) {
  if (cites(item, gone.session))
    item = facts::without_support(std::move(item), gone.session);
  std::erase(item.from.sessions, gone.session);
  facts::drop_mentions(item, gone.ids);
  return item;
}

history_filter filter_removing(traces gone) {
  const auto remover = std::make_shared<const trace_remover>(std::move(gone));
  return {.file = [remover](std::string_view path,
                            std::string_view content) { return remover->file(path, content); },
          .message = [remover](std::string_view text) { return remover->message(text); },
          .concerns = [remover](std::string_view path) { return remover->concerns(path); }};
}

}  // namespace gitmem::purge
