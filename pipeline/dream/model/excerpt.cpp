#include "pipeline/dream/model/excerpt.hpp"

#include <algorithm>

#include "pipeline/scorer/scorer.hpp"
#include "pipeline/shell/output.hpp"
#include "pipeline/text/phrase.hpp"

namespace gitmem::dream::model {
namespace {

using text::phrase;

constexpr std::size_t bytes_of_an_excerpt = 12'000;
constexpr std::size_t bytes_of_a_message = 1600;
constexpr std::size_t bytes_of_a_run = 300;
constexpr std::size_t runs_of_a_turn = 6;
constexpr std::size_t closing_sentences = 2;
constexpr std::size_t words_of_a_statement = 4;

/// Far below what makes a fact, since a model is there for what the scorer misses.
constexpr double worth_a_look = 0.15;

constexpr phrase explains{"explains"};

bool may_last(const text::message_part& said) {
  const auto& words = said.words.own_words();
  const bool is_order = text::order.find(words).value_or(text::span{1}).begin == 0;
  return text::negation.in(words) || text::reason.in(words) ||
         (said.words.word_count() >= words_of_a_statement && !is_order && !said.asks) ||
         scorer::score_of(said.typed.text()).lasts() >= worth_a_look;
}

bool teaches(const text::sentence& reply) {
  return explains.in(reply.words.own_words());
}

bool is_promising(const episodes::story& told, const episodes::turn& current) {
  const auto runs = told.runs_of(current);
  const auto failure = std::ranges::find_if(runs, &episodes::run::failed);
  const bool recovers = !std::ranges::all_of(failure, runs.end(), &episodes::run::failed);
  return current.objects || recovers || std::ranges::any_of(current.said, may_last) ||
         std::ranges::any_of(current.replies, teaches);
}

/// Its arguments and output are memory, some of which may be private.
bool runs_gitmem(const episodes::run& ran) {
  return std::ranges::any_of(ran.commands, [](const shell::command& command) {
    return std::ranges::any_of(command.words, [](const shell::word& word) {
      return contains(strings{"gitmem", "umx", "aip-mem"},
                      fs::path{word.text}.filename().string()) ||
             contains(word.text, ".umx/");
    });
  });
}

/// Words and the failed commands' errors. Never a file that was read, or any other output.
class turn_writer {
 public:
  turn_writer(const episodes::story& told, const private_filter& filter)
      : told_{told}, filter_{filter} {}

  std::vector<line> write(const episodes::turn& current) && {
    if (const auto* earlier = told_.before(current);
        earlier != nullptr && current.objects && !earlier->replies.empty())
      add(voice::agent, earlier->replies.back().event, earlier->replies.back().words.text());
    for (const auto& said : text::sentences_of(current.prompt))
      add(voice::user, current.event, said.words.text());
    add_runs(told_.runs_of(current));
    for (std::size_t n = 0; n < current.replies.size(); ++n)
      if (const auto& reply = current.replies[n]; teaches(reply) ||
                                                  n + closing_sentences >= current.replies.size() ||
                                                  (n > 0 && teaches(current.replies[n - 1])))
        add(voice::agent, reply.event, reply.words.text());
    std::ranges::stable_sort(lines_, {}, &line::event);
    return std::move(lines_);
  }

 private:
  void add_runs(std::span<const episodes::run> runs) {
    std::vector<const episodes::run*> telling;
    for (std::size_t n = 0; n < runs.size(); ++n)
      if ((runs[n].failed || (n > 0 && runs[n - 1].failed)) && !runs_gitmem(runs[n]))
        telling.push_back(&runs[n]);
    for (const auto* ran : std::span{telling}.last(std::min(telling.size(), runs_of_a_turn))) {
      add(voice::command, ran->event,
          format("{} ({})", told_.source.events[ran->event].command,
                 ran->failed ? "failed" : "worked"));
      if (ran->failed)
        add(voice::output, ran->event, join(shell::error_lines(ran->output), " "));
    }
  }

  void add(voice who, std::size_t event, std::string_view words) {
    auto& room = room_[static_cast<std::size_t>(who)];
    if (room == 0 || filter_.keeps_back(told_.source.meta.id, event))
      return;
    // Cleared before it is cut, since half a secret is no longer known as one.
    const auto whole = filter_.cleared(text::without_local_paths(words, told_.source.meta.cwd));
    const auto text = head_bytes(
        whole, who == voice::user || who == voice::agent ? room : std::min(room, bytes_of_a_run));
    room -= text.size();
    if (text.empty())
      return;
    if (!lines_.empty() && lines_.back().event == event && lines_.back().who == who)
      lines_.back().text.append(" ").append(text);
    else
      lines_.push_back({who, event, std::string{text}});
  }

  const episodes::story& told_;
  const private_filter& filter_;
  std::vector<line> lines_;
  std::array<std::size_t, names_of(voice{}).size()> room_{bytes_of_a_message, bytes_of_a_message,
                                                          bytes_of_a_message, bytes_of_a_message};
};

}  // namespace

std::string render(std::span<const line> lines) {
  std::string text;
  for (const auto& each : lines)
    text += format("{}: {}\n", name(each.who), each.text);
  return text;
}

excerpt promising_part(const episodes::story& told, std::size_t start,
                       const private_filter& filter) {
  excerpt part{.end = start};
  std::size_t bytes = 0;
  for (const auto& current : told.turns) {
    if (current.end <= start)
      continue;
    if (is_promising(told, current)) {
      auto lines = turn_writer{told, filter}.write(current);
      bytes += render(lines).size();
      if (bytes > bytes_of_an_excerpt && !part.lines.empty())
        break;
      append_all(part.lines, std::move(lines));
    }
    part.end = current.end;
  }
  return part;
}

std::vector<line> lines_around(const episodes::story& told, std::size_t event,
                               const private_filter& filter) {
  return turn_writer{told, filter}.write(told.turn_at(event));
}

}  // namespace gitmem::dream::model
