#include "pipeline/recall/snippets.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "storage/index/terms.hpp"

namespace gitmem::recall {
namespace {

struct mark {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t word = 0;
};

std::vector<mark> marks_in(std::string_view text, const text::query& asked) {
  std::map<std::string_view, std::size_t> words;
  for (std::size_t n = 0; n < asked.words.size(); ++n)
    for (const auto& form : asked.words[n].forms)
      words.emplace(form.term, n);
  std::vector<mark> marks;
  storage::visit_tokens(text, [&](const storage::token& each) {
    if (const auto found = words.find(each.term); found != words.end())
      marks.push_back({each.begin, each.end, found->second});
  });
  std::ranges::stable_sort(marks, {}, &mark::begin);
  return marks;
}

/// Where the stretch of `bytes` with the most different words starts.
std::size_t densest_start(std::span<const mark> marks, std::size_t bytes) {
  std::map<std::size_t, int> inside;
  std::size_t most = 0;
  std::size_t start = 0;
  auto first = marks.begin();
  for (const auto& last : marks) {
    ++inside[last.word];
    for (; first->begin + bytes < last.begin; ++first)
      if (--inside[first->word] == 0)
        inside.erase(first->word);
    if (inside.size() > most) {
      most = inside.size();
      start = first->begin;
    }
  }
  return start;
}

/// The part of the line to show. It is cut at spaces where there are some nearby.
std::string_view window(std::string_view line, std::size_t focus, std::size_t bytes) {
  const auto slack = bytes / 4;
  if (line.size() <= bytes)
    return line;
  auto lead = tail_bytes(line.substr(0, focus), slack);
  if (lead.size() < focus)
    lead.remove_prefix(lead.find(' ') + 1);
  const auto rest = line.substr(focus - lead.size());
  const auto shown = head_bytes(rest, bytes);
  const auto space = shown.rfind(' ');
  return shown.size() < rest.size() && space != std::string_view::npos && space > bytes - slack
             ? shown.substr(0, space)
             : shown;
}

}  // namespace

std::string snippet::text(std::string_view mark) const {
  std::string line;
  for (const auto& [words, matches] : pieces)
    line += matches ? format("{0}{1}{0}", mark, words) : words;
  return line;
}

snippet make_snippet(std::string_view text, const text::query& asked, std::size_t bytes) {
  const auto line = one_line(text);
  const auto marks = marks_in(line, asked);
  const auto shown = window(line, densest_start(marks, bytes / 2), bytes);
  auto at = static_cast<std::size_t>(shown.data() - line.data());
  const auto end = at + shown.size();

  snippet made;
  const auto add = [&](std::size_t until, bool matches) {
    if (until <= at)
      return;
    if (made.pieces.empty() || made.pieces.back().matches != matches)
      made.pieces.push_back({"", matches});
    made.pieces.back().text += line.substr(at, until - at);
    at = until;
  };
  if (at > 0)
    made.pieces.push_back({"…"});
  for (const auto& each : marks) {
    add(std::min(each.begin, end), false);
    add(std::min(each.end, end), true);
  }
  add(end, false);
  if (end < line.size())
    made.pieces.push_back({"…"});
  return made;
}

}  // namespace gitmem::recall
