#include <algorithm>
#include <cctype>
#include <set>

#include "pipeline/episodes/parts.hpp"
#include "pipeline/redact/screen.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/text/phrase.hpp"
#include "pipeline/text/statement.hpp"
#include "pipeline/text/words.hpp"

// Where one request ends and the next begins, and what to call each.
namespace gitmem::episodes {
namespace {

constexpr std::size_t bytes_read_of_a_request = 600;
constexpr std::size_t fewest_terms_of_a_request = 4;
constexpr std::size_t fewest_terms_of_a_title = 2;
constexpr std::size_t longest_title = 100;
constexpr std::chrono::hours long_pause{6};
/// The last episode is derived again after each turn, which must not cost more and more.
constexpr std::size_t most_turns = 20;

strings terms_of_request(const turn& current) {
  return text::terms_in(head_bytes(current.prompt, bytes_read_of_a_request));
}

/// The terms that the work so far has made its own.
class subject_so_far {
 public:
  void take(const turn& current) {
    for (auto& term : terms_of_request(current))
      terms_.insert(std::move(term));
    for (const auto& reply : current.replies)
      if (reply.event == current.replies.back().event)
        for (auto& term : text::terms_in(reply.words.text()))
          terms_.insert(std::move(term));
  }

  double share_of(const strings& terms) const {
    const auto known =
        std::ranges::count_if(terms, [&](const auto& term) { return terms_.contains(term); });
    return static_cast<double>(known) / static_cast<double>(terms.size());
  }

 private:
  std::set<std::string> terms_;
};

bool has_committed(const story& told, const turn& current) {
  return std::ranges::any_of(told.runs_of(current),
                             [](const run& ran) { return !commits_made_by(ran).empty(); });
}

/// After a commit or a long pause, a request needs less that is new to count as another.
bool opens_new_work(const story& told, const turn& next, const subject_so_far& subject) {
  const auto& last = *told.before(next);
  const auto& events = told.source.events;
  const auto terms = terms_of_request(next);
  const bool answers_a_question = last.replies.empty() && last.first_tool_call == std::string::npos;
  if (next.is_plan || answers_a_question || terms.size() < fewest_terms_of_a_request ||
      next.objects || next.interrupts || next.said.empty() ||
      text::leans_back.in(next.said.front().words.own_words()))
    return next.is_plan;
  const bool is_after_a_break = has_committed(told, last) ||
                                events[next.event].time - events[next.event - 1].time > long_pause;
  return subject.share_of(terms) < (is_after_a_break ? 0.6 : 0.25);
}

/// A long path would fill a title before it says anything, so its last part stands in.
std::string title_from(std::string_view prompt) {
  constexpr std::size_t longest_path = 40;
  strings words;
  for (const auto word : split(head_bytes(prompt, bytes_read_of_a_request), " \t\r\n")) {
    const auto slash = trim(word, "/").rfind('/');
    const bool is_cut =
        word.size() > longest_path && slash != std::string_view::npos && !contains(word, "://");
    words.emplace_back(is_cut ? trim(word, "/").substr(slash + 1) : word);
  }
  return excerpt_of(join(words, " "), longest_title);
}

std::string heading_of(std::string_view plan) {
  for (const auto line : lines_of(plan))
    if (line.starts_with('#')) {
      const auto heading = trim(line, "# ");
      return std::string{lower(heading).starts_with("plan:")
                             ? trim(heading.substr(heading.find(':') + 1))
                             : heading};
    }
  return std::string{plan};
}

}  // namespace

std::string excerpt_of(std::string_view text, std::size_t characters) {
  const auto whole = one_line(head_bytes(text, 8 * characters));
  auto line = shorten(whole, characters);
  if (line != whole) {
    // Half a word may be half a secret, which no pattern that is set later would match.
    line.resize(line.size() - std::string_view{"…"}.size());
    while (!line.empty() && std::isgraph(line.back() & 0xFF) != 0)
      line.pop_back();
    line = format("{}…", trim(line));
  }
  return redact::screen(line) ? "" : line;
}

std::vector<shell::shown_commit> commits_made_by(const run& ran) {
  const bool commits_here = std::ranges::any_of(ran.commands, [](const shell::command& each) {
    const auto has = [&](std::string_view word) {
      return contains(each.words, word, &shell::word::text);
    };
    const bool is_elsewhere = each.directory.starts_with('/') ||
                              std::ranges::any_of(each.words, [](const shell::word& word) {
                                return word.text.starts_with("../");
                              });
    return has("git") && std::ranges::any_of(names("commit", "revert", "cherry-pick"), has) &&
           !is_elsewhere;
  });
  return commits_here ? shell::commits_shown_in(ran.output) : std::vector<shell::shown_commit>{};
}

std::vector<stretch> cut_at_new_requests(const story& told) {
  // The first turn stands for what came before any prompt.
  const auto turns = std::span{told.turns}.subspan(1);
  std::vector<stretch> all;
  subject_so_far subject;
  for (std::size_t n = 0; n < turns.size(); ++n) {
    const bool has_begun = n > 0 && std::ranges::any_of(all.back().turns, [](const turn& each) {
                             return each.first_tool_call != std::string::npos;
                           });
    if (n == 0 || all.back().turns.size() == most_turns ||
        (has_begun && opens_new_work(told, turns[n], subject))) {
      all.push_back({told, turns.subspan(n, 1)});
      subject = {};
    } else {
      all.back().turns = {all.back().turns.data(), all.back().turns.size() + 1};
    }
    subject.take(turns[n]);
  }
  return all;
}

std::string title_of(const stretch& work) {
  for (const auto& each : work.turns) {
    if (each.is_plan)
      return excerpt_of(heading_of(each.prompt), longest_title);
    if (terms_of_request(each).size() >= fewest_terms_of_a_title)
      return title_from(each.prompt);
  }
  return excerpt_of(work.turns.front().prompt, longest_title);
}

}  // namespace gitmem::episodes
