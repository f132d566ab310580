#include "storage/sessions/reading.hpp"

#include <algorithm>

#include "config/embedded.hpp"
#include "pipeline/dream/gather/watermarks.hpp"
#include "pipeline/dream/model/questions.hpp"
#include "pipeline/facts/eligibility.hpp"

// The question that has a model read a project's sessions, in their order.
namespace gitmem::dream::model {
namespace {

/// Sessions are read in full to be cut down, so this bounds the time that one question takes to
/// make.
constexpr std::size_t most_sessions_of_a_question = 120;
constexpr std::size_t most_candidates_shown = 15;
constexpr std::size_t bytes_of_a_heading = 32;

std::string_view standing_of(const fact& item) {
  if (facts::is_candidate(item))
    return ", candidate";
  if (facts::sessions_quoted(item.text) > 0)
    return ", quotation";
  return facts::is_dreamed(item) ? "" : ", saved";
}

/// The project's statements, the latest first, and then the best candidates.
result<std::vector<fact>> known_so_far(const storage::memory& memory) {
  GITMEM_TRY(auto known,
             memory.facts({.order = storage::fact_order::newest_first}, repo_kind::project));
  GITMEM_TRY(auto drafts, memory.facts({.state = storage::standing::draft}, repo_kind::project));
  std::erase_if(drafts, std::not_fn(facts::is_candidate));
  std::ranges::stable_sort(drafts, std::greater{}, &fact::confidence);
  keep_first(drafts, most_candidates_shown);
  append_all(known, std::move(drafts));
  std::erase_if(known, [](const fact& item) {
    return is_confidential(item.place) || item.task || item.kind == fact_kind::command ||
           !facts::has_earned_its_place(item);
  });
  return known;
}

class reading_question {
 public:
  explicit reading_question(const material& from) : from_{from}, shown_{from.where} {}

  /// They take at most a third of the room.
  void add_known(std::vector<fact> known) {
    for (auto& item : known) {
      const auto words = from_.filter.cleared(item.text);
      const auto entry = format("F{} ({}{}): {}\n", shown_.known.size() + 1,
                                item.kind ? name(*item.kind) : "fact", standing_of(item), words);
      if (words.empty() || text_.size() + entry.size() > from_.bytes / 3)
        continue;
      text_ += (text_.empty() ? "# Known facts\n" : "") + entry;
      shown_.known.push_back(std::move(item));
    }
  }

  /// Returns whether all of it had room.
  result<bool> add_session(const session_file& file, std::size_t start) {
    auto stored = storage::read_session(from_.where.repo(), file);
    if (!stored && stored.error().code == errc::io)
      return fail(stored.error());
    auto source = from_.filter.redacted(std::move(stored).value_or(session{}));
    source.meta.id = file.id;
    const auto events = source.events.size();
    const auto room = from_.bytes - std::min(from_.bytes, text_.size() + bytes_of_a_heading);
    // A session that has shrunk was written anew.
    auto part = excerpt_from(episodes::read_story(source, from_.where.project.checkout),
                             start <= events ? start : 0, room, from_.filter);
    if (!part.lines.empty())
      text_ += format("\n# Session of {}\n{}", iso_date(part.lines.front().seen.time),
                      render(part.lines));
    append_all(shown_.lines, std::move(part.lines));
    reached_[file.id] = {part.end, part.end == events ? gather::state_of(file.stamp) : ""};
    return part.end == events;
  }

  bool is_empty() const { return shown_.lines.empty(); }
  bool is_full() const { return !is_empty() && reached_.size() >= most_sessions_of_a_question; }

  std::function<void(bookmarks&)> marking() const {
    return [reached = reached_](bookmarks& into) {
      for (const auto& [id, place] : reached)
        into.sessions[id] = place;
    };
  }

  inquiry finish() && {
    constexpr std::size_t shortest_answer = 600;
    constexpr std::size_t longest_answer = 8000;
    const auto answer_tokens =
        std::clamp(estimate_tokens(text_) / 2, shortest_answer, longest_answer);
    return {{.instructions = std::string{config::embedded("models/extract.md")},
             .text = std::move(text_),
             .longest_answer = answer_tokens},
            [shown = std::move(shown_)](std::string_view answer, const std::string& model) {
              return understand_reading(shown, answer, model);
            },
            marking()};
  }

 private:
  const material& from_;
  shown_in_reading shown_;
  std::string text_;
  std::map<std::string, bookmarks::place> reached_;
};

}  // namespace

result<std::optional<inquiry>> next_reading(bookmarks& marks, const material& from) {
  const auto unread = marks.unread(from.where.repo());
  if (unread.empty())
    return std::nullopt;
  reading_question question{from};
  GITMEM_TRY(auto known, known_so_far(from.memory));
  question.add_known(std::move(known));
  for (const auto& file : unread) {
    GITMEM_TRY(const bool had_room, question.add_session(file, marks.sessions[file.id].event));
    if (!had_room && question.is_empty())
      return fail(errc::refused,
                  "the model's context has no room for one message; use a larger one, and set "
                  "providers.NAME.context_tokens");
    if (!had_room || question.is_full())
      break;
  }
  if (!question.is_empty())
    return std::move(question).finish();
  question.marking()(marks);
  return std::nullopt;
}

}  // namespace gitmem::dream::model
