#include <algorithm>

#include <re2/re2.h>

#include "pipeline/dream/extract/extractors.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/values.hpp"
#include "pipeline/text/words.hpp"

namespace gitmem::dream::extract {
namespace {

constexpr text::phrase document{"document"};
constexpr text::phrase narration{"narration"};

constexpr std::size_t longest_snippet = 200;
constexpr std::size_t longest_question = 120;
constexpr std::size_t longest_answer = 25;  ///< In words.
constexpr std::size_t most_recent_views = 8;
constexpr std::size_t most_code_facts = 3;
constexpr std::size_t shortest_unmistakable_value = 5;

/// A line that gives a name a literal value.
struct assignment {
  std::string key;
  std::string value;
  std::string line;
  int number = 0;
};

std::vector<assignment> assignments_in(std::string_view content) {
  static const RE2 numbered{R"(\s*(\d+)(?:\t|→|\| |: )(.*))"};
  static const RE2 pair{
      R"re(([A-Za-z_][\w.-]*)["']?(?:\s*(?:=>|:=|==|[:=])\s*|\s+)[\[(]?(?:["']([^"'\s]+)["']|([\w~^/][\w./:@-]*)\s*(?:$|[,;)}\]#])))re"};
  static const RE2 bare_version{R"(\s*(v?\d[\w.-]*)\s*)"};
  const auto lines = lines_of(content);
  std::vector<assignment> found;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    auto number = static_cast<int>(n) + 1;
    std::string line{head_bytes(lines[n], 2 * longest_snippet)};
    RE2::FullMatch(std::string{line}, numbered, &number, &line);
    if (line.size() > longest_snippet || contains(line, "[REDACTED"))
      continue;
    re2::StringPiece rest{line};
    for (std::string key, quoted, plain; RE2::FindAndConsume(&rest, pair, &key, &quoted, &plain);)
      found.push_back({key, quoted + plain, std::string{trim(line)}, number});
    if (std::string version; lines.size() <= 2 && RE2::FullMatch(line, bare_version, &version))
      found.push_back({"", version, version, number});
  }
  return found;
}

/// Whether the sentence gives this value, and shows that it means this line's.
bool reports(const std::string& text, const assignment& setting, const std::string& path) {
  const auto value = trim(setting.value, "^~v");
  const auto is_value = [&](std::string_view word) { return trim(word, ".^~v") == value; };
  if (value.empty() || std::ranges::none_of(split(text, " ,;`\"'()"), is_value) ||
      text::values_in(value).empty() ||
      text::values_in(value).front().shape == text::value_shape::name)
    return false;
  const auto key = text::terms_in(setting.key);
  const bool names_key =
      !key.empty() && 2 * text::count_shared(key, text::terms_in(text)) >= key.size();
  const bool names_file = contains(text, fs::path{path}.filename().string());
  return names_key || (names_file && value.size() > 1) ||
         (value.size() >= shortest_unmistakable_value &&
          text::values_in(value).front().shape == text::value_shape::host);
}

bool was_edited_away(const episodes::story& told, const assignment& setting, std::size_t since) {
  return std::ranges::any_of(told.edits, [&](std::size_t edit) {
    const auto& lines = told.source.events[edit].content;
    return edit > since && std::ranges::any_of(lines_of(lines), [&](std::string_view line) {
             return line.starts_with('-') && contains(line, setting.value) &&
                    contains(setting.line, trim(line.substr(1)));
           });
  });
}

std::optional<lead> anchored(const text::sentence& reply, const episodes::story& told) {
  const auto end =
      std::ranges::lower_bound(told.views, reply.event, {}, &episodes::file_view::event);
  const auto count =
      std::min(static_cast<std::size_t>(end - told.views.begin()), most_recent_views);
  const auto turn_start = told.turn_at(reply.event).event;
  for (auto view = std::make_reverse_iterator(end),
            last = view + static_cast<std::ptrdiff_t>(count);
       view != last; ++view) {
    if (document.is(view->path) ||
        (view->event < turn_start && !contains(reply.words.text(), view->path)))
      continue;
    for (const auto& setting : assignments_in(view->content)) {
      if (!reports(reply.words.text(), setting, view->path))
        continue;
      if (was_edited_away(told, setting, view->event))
        return std::nullopt;
      return lead{.kind = fact_kind::code,
                  .text = text::as_sentence(reply.words.text()),
                  .event = reply.event,
                  .source = source_type::ground_truth_code,
                  .strength = strength::supported,
                  .subject = format("code:{} {}", view->path, setting.key),
                  .value = setting.value,
                  .cues = {.paths = {view->path}},
                  .anchor = code_anchor{.repo = told.source.meta.project,
                                        .path = view->path,
                                        .line_range = std::pair{setting.number, setting.number},
                                        .snippet = setting.line}};
    }
  }
  return std::nullopt;
}

}  // namespace

leads code_facts_in(const episodes::story& told) {
  leads found;
  for (const auto& current : told.turns) {
    // A value that comes up in the middle of other work belongs to that work.
    const bool only_asks = !current.edits && current.said.size() == 1 &&
                           current.said.front().asks && current.prompt.size() <= longest_question &&
                           !text::polite_request.in(current.prompt);
    if (!only_asks || current.replies.empty())
      continue;
    const auto asked = text::terms_in(current.prompt);
    for (const auto& reply : current.replies) {
      const auto& words = reply.words.own_words();
      if (reply.event != current.replies.back().event || found.size() == most_code_facts ||
          reply.listed || !text::stative.in(words) || narration.in(words) ||
          text::hedge.in(words) ||
          2 * text::count_shared(asked, text::terms_in(reply.words.text())) < asked.size() ||
          text::leans_back.in(words) || words.ends_with('?') || words.ends_with(':') ||
          reply.words.word_count() > longest_answer)
        continue;
      if (auto fact = anchored(reply, told))
        found.push_back(std::move(*fact));
    }
  }
  return found;
}

}  // namespace gitmem::dream::extract
