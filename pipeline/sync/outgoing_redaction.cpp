#include "pipeline/sync/outgoing_redaction.hpp"

#include <algorithm>
#include <ranges>

#include <re2/re2.h>

#include "pipeline/code_history/codebase.hpp"
#include "pipeline/redact/private_tags.hpp"
#include "pipeline/sync/file_kinds.hpp"
#include "storage/os/gzip.hpp"
#include "storage/os/text_files.hpp"

namespace gitmem::sync {
namespace {

std::size_t hash_of_line(std::string_view line) {
  return std::hash<std::string_view>{}(trim(line));
}

/// Null if there is nothing to find.
result<std::shared_ptr<const RE2>> finder_of(std::initializer_list<strings> lists) {
  // Commit messages and reports quote only the start of a long fact.
  constexpr std::size_t shortest_quotation = 60;
  constexpr std::int64_t most_memory = std::int64_t{256} << 20;
  strings patterns;
  for (const auto& text : lists | std::views::join) {
    const std::string head{head_bytes(text, shortest_quotation)};
    patterns.push_back(head == text ? RE2::QuoteMeta(text)
                                    : format("{}(?:{}|.*…)", RE2::QuoteMeta(head),
                                             RE2::QuoteMeta(text.substr(head.size()))));
  }
  if (patterns.empty())
    return nullptr;
  RE2::Options options{RE2::Quiet};
  options.set_case_sensitive(false);
  options.set_longest_match(true);
  options.set_max_mem(most_memory);
  auto finder = std::make_shared<const RE2>(join(patterns, "|"), options);
  if (!finder->ok())
    return fail(errc::refused,
                "there are too many private facts to look for, so nothing is pushed");
  return finder;
}

}  // namespace

/// The rules for one file.
struct file_redactor::pass {
  redact::redactor redact;
  const RE2* finder;
  std::unordered_set<std::size_t>* known_lines;

  std::string hide(std::string text) const {
    if (finder != nullptr)
      RE2::GlobalReplace(&text, *finder, std::string{redact::private_marker});
    return text;
  }

  std::string words(std::string_view text) const { return hide(redact(text)); }

  /// Ids and hashes look like secrets, so the built-in rules go over words only.
  std::string text_at(std::string_view key, const std::string& text) const {
    static const strings keys_of_words{
        "content", "command", "text", "snip", "query", "resolution_context", "proposed_fact"};
    static const strings keys_of_names{"paths", "path", "cwd", "branch", "tg",   "subj",  "val",
                                       "word",  "run",  "ok",  "err",    "need", "reason"};
    return contains(keys_of_words, key)   ? words(text)
           : contains(keys_of_names, key) ? hide(redact.named_by_user()(text))
                                          : hide(text);
  }

  /// Nothing if it is clean.
  std::optional<json> value(const json& held, std::string_view key) const {
    // In a regular expression, a marker would match nearly everything.
    if (held.is_text() && (key == "match" || key == "guard")) {
      const auto literal = replace_all(held.text(), "\\", "");
      const bool is_clean = !redact.finds_in_pattern(held.text()) && hide(literal) == literal;
      return is_clean ? std::nullopt : std::optional{json{}};
    }
    if (held.is_text()) {
      const auto text = text_at(key, held.text());
      return text == held.text() ? std::nullopt : std::optional{json{text}};
    }
    bool changed = false;
    const auto update = [&](json& part, std::string_view name) {
      if (const auto clean = value(part, name)) {
        part = *clean;
        changed = true;
      }
    };
    auto items = held.items();
    for (auto& item : items)
      update(item, key);
    auto members = held.entries();
    for (auto& [name, member] : members)
      update(member, name);
    if (!changed)
      return std::nullopt;
    return held.is_array() ? json::array(items) : json::object(members);
  }

  std::string record(std::string_view line) const {
    const auto parsed = json::parse(line);
    if (!parsed)
      return words(line);
    const auto clean = value(*parsed, "");
    return clean ? clean->dump() : std::string{line};
  }

  /// A line of indented JSON.
  std::string member(std::string_view line) const {
    const auto entry = trim(line, " \t,");
    const auto parsed = json::parse(format("{{{}}}", entry));
    if (!parsed)
      return entry.starts_with('{') ? record(line) : hide(std::string{line});
    const auto clean = value(*parsed, "").value_or(json{}).dump();
    return clean.starts_with('{') ? replace_all(line, entry, clean.substr(1, clean.size() - 2))
                                  : std::string{line};
  }

  /// A line with a fact and, after it, its metadata or id.
  std::optional<std::string> labelled(std::string_view line) const {
    constexpr std::string_view metadata_opens = " <!-- umx:";
    constexpr std::string_view metadata_closes = " -->";
    if (const auto opens = line.find(metadata_opens);
        opens != std::string_view::npos && line.ends_with("} -->")) {
      const auto from = opens + metadata_opens.size();
      return format("{}{}{}{}", words(line.substr(0, opens)), metadata_opens,
                    record(line.substr(from, line.size() - metadata_closes.size() - from)),
                    metadata_closes);
    }
    if (const auto id = line.rfind(" [id:"); id != std::string_view::npos && line.ends_with(']'))
      return words(line.substr(0, id)).append(line.substr(id));
    return std::nullopt;
  }

  std::string title(std::string_view line) const {
    const auto typed = trim(line.substr(line.find(':') + 1));
    const auto clean = value(json::parse(typed).value_or(json{typed}), "text");
    return clean ? "title: " + clean->dump() : std::string{line};
  }

  /// What `clean_line` leaves undecided is prose. That goes by runs of lines, as a key has many.
  std::string lines(std::string_view content, auto clean_line) const {
    std::string cleaned;
    std::string prose;
    for (std::string_view rest = content; !rest.empty();) {
      const auto whole = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
      rest.remove_prefix(whole.size());
      const auto line = whole.substr(0, whole.find_last_not_of("\r\n") + 1);
      const auto hash = hash_of_line(line);
      const bool is_known = !trim(line).empty() && known_lines->contains(hash);
      const std::optional<std::string> clean =
          is_known ? std::string{line} : clean_line(line, rest);
      if (!clean) {
        prose += whole;
        continue;
      }
      if (*clean == line)
        known_lines->insert(hash);
      cleaned.append(words(std::exchange(prose, ""))).append(*clean);
      cleaned.append(whole.substr(line.size()));
    }
    return cleaned + words(prose);
  }

  std::string markdown(std::string_view content) const {
    // Front matter has keys that are named `key` and `id`, and no secrets for all that.
    const auto closes = content.starts_with("---") ? content.find("\n---") : std::string_view::npos;
    const auto body =
        closes == std::string_view::npos ? content.size() : content.size() - closes - 1;
    return lines(content, [&](std::string_view line, std::string_view rest) {
      if (rest.size() < body)
        return labelled(line);
      return std::optional{line.starts_with("title:") ? title(line)
                           : line.starts_with("key:") ? hide(redact.named_by_user()(line))
                                                      : hide(std::string{line})};
    });
  }

  std::string records(std::string_view content) const {
    return lines(content, [this](auto line, auto) { return std::optional{record(line)}; });
  }

  std::string members(std::string_view content) const {
    return lines(content, [this](auto line, auto) { return std::optional{member(line)}; });
  }
};

result<file_redactor> file_redactor::create(redact::redactor redact, const private_texts& texts) {
  const auto& [everywhere, outside_sessions, in_records] = texts;
  file_redactor made;
  made.redact_ = std::move(redact);
  GITMEM_TRY(made.in_sessions_, finder_of({everywhere, in_records}));
  GITMEM_TRY(made.in_records_, finder_of({everywhere, outside_sessions, in_records}));
  GITMEM_TRY(made.elsewhere_, finder_of({everywhere, outside_sessions}));
  return made;
}

void file_redactor::accept(std::string_view path, std::string_view content) {
  const auto unpacked = path.ends_with(".gz") ? storage::gunzip(content).value_or("") : "";
  for (const auto line : lines_of(unpacked.empty() ? content : unpacked))
    known_lines_.insert(hash_of_line(line));
}

std::string file_redactor::clean(std::string_view path, std::string_view content) {
  const auto kind = kind_of(path);
  const bool is_record = kind == file_kind::log || kind == file_kind::derived ||
                         path.starts_with(code_history::briefs_folder);
  const auto& finder = holds_sessions(kind) ? in_sessions_ : is_record ? in_records_ : elsewhere_;
  pass rules{redact_, finder.get(), &known_lines_};
  if (path.ends_with(".gz")) {
    const auto unpacked = storage::gunzip(content).value_or("");
    const auto cleaned = rules.records(unpacked);
    return cleaned == unpacked ? std::string{content} : storage::gzip(cleaned);
  }
  if (path.ends_with(".jsonl"))
    return rules.records(content);
  if (path.ends_with(".json"))
    return rules.members(content);
  if (storage::is_markdown(path))
    return rules.markdown(content);
  // Workflows and scripts speak of tokens without holding any.
  rules.redact = redact_.named_by_user();
  return rules.lines(content, [](auto, auto) { return std::optional<std::string>{}; });
}

std::string file_redactor::hide(std::string_view text) const {
  return pass{{}, elsewhere_.get(), nullptr}.hide(std::string{text});
}

}  // namespace gitmem::sync
