// The suites that ask about one long text: LongBench v2 and RULER.

#include "frontends/eval/scoring.hpp"
#include "frontends/eval/suites.hpp"
#include "frontends/eval/talks.hpp"

namespace gitmem::eval {
namespace {

constexpr std::size_t passage_bytes = 1200;
/// Search favours sessions as well as turns, so a text is stored as several.
constexpr std::size_t passages_per_session = 200;

/// Cuts the next passage off a text, where a line, a sentence or a word ends if it can.
std::string_view take_passage(std::string_view& rest) {
  auto passage = head_bytes(rest, passage_bytes);
  for (const std::string_view end : {"\n", ". ", " "})
    if (const auto at = passage.rfind(end);
        passage.size() < rest.size() && at != std::string_view::npos && at > passage_bytes / 2) {
      passage = passage.substr(0, at + end.size());
      break;
    }
  rest.remove_prefix(passage.size());
  return passage;
}

/// What the model gets of a text: the passages that search finds for a question, in their order.
result<std::string> part_to_read(const scratch_home& home, std::string_view text,
                                 const std::string& question, const passage_options& how) {
  if (!how.passages)
    return std::string{text};
  talks sessions;
  while (!text.empty()) {
    talk next{.started = *parse_time("2024-01-01")};
    while (!text.empty() && next.turns.size() < passages_per_session)
      next.turns.emplace_back(event_role::user, take_passage(text));
    sessions.add(std::move(next));
  }
  GITMEM_CHECK(sessions.store(home));
  GITMEM_TRY(auto found,
             sessions.search_turns(home, replace_all(question, "\"", " "), *how.passages));
  std::ranges::sort(found, {}, [](const found_turn& hit) { return std::pair{hit.in, hit.turn}; });
  strings passages;
  for (const auto& [in, turn] : found)
    passages.push_back(in->turns.at(turn).second);
  return join(passages, "\n[…]\n");
}

suite passage_suite(std::string name, const std::vector<data_file>& files,
                    const passage_options& how) {
  suite made{.name = std::move(name), .method = how.model.method()};
  made.method.emplace_back("passages", how.passages);
  made.note_data(files);
  return made;
}

struct choice_question {
  std::string context;
  std::string text;  ///< With its four choices.
  std::string letter;
};

result<choice_question> read_choice_question(const record& item) {
  choice_question asked;
  GITMEM_TRY(asked.context, item.text("context"));
  GITMEM_TRY(asked.text, item.text("question"));
  GITMEM_TRY(asked.letter, item.text("answer"));
  for (const char letter : {'A', 'B', 'C', 'D'}) {
    GITMEM_TRY(const auto choice, item.text(format("choice_{}", letter)));
    asked.text += format("\n({}) {}", letter, choice);
  }
  return asked;
}

result<outcome> ask_choice(const scratch_home& home, const choice_question& asked,
                           const passage_options& how) {
  GITMEM_TRY(const auto text, part_to_read(home, asked.context, asked.text, how));
  GITMEM_TRY(auto answer, how.model.answer("choose", format("<text>\n{}\n</text>\n\nQuestion: {}",
                                                            text, asked.text)));
  const bool is_right = std::string(1, chosen_letter(answer).value_or('?')) == asked.letter;
  return outcome{is_right, {{"accuracy", is_right ? 1.0 : 0.0}}, std::move(answer)};
}

struct ruler_question {
  std::string prompt;  ///< A line of instructions, the haystack, and a line with the question.
  std::string answer_prefix;
  strings outputs;
  ruler_match wanted = ruler_match::all;
};

result<outcome> ask_ruler(const scratch_home& home, const ruler_question& asked,
                          const passage_options& how) {
  auto prompt = std::string{trim(asked.prompt)};
  if (const auto first = prompt.find('\n'), last = prompt.rfind('\n'); first != last) {
    const auto question = prompt.substr(last + 1);
    GITMEM_TRY(const auto text,
               part_to_read(home, std::string_view{prompt}.substr(first + 1, last - first - 1),
                            question, how));
    prompt = format("{}\n{}\n{}", prompt.substr(0, first), text, question);
  }
  GITMEM_TRY(auto answer, how.model.answer("follow the text", prompt + asked.answer_prefix));
  const auto score = ruler_score(asked.wanted, answer, asked.outputs);
  return outcome{score == 1, {{"average_score", score}}, std::move(answer)};
}

/// RULER's own files name neither: they lie at `LENGTH/data/TASK/validation.jsonl`.
std::string ruler_task(const record& item, const fs::path& file) {
  return item["task"].is_text() ? item["task"].text() : file.parent_path().filename().string();
}

bool has_context_length(const record& item, const fs::path& file, std::size_t length) {
  if (const auto given = item["context_length"].integer())
    return std::cmp_equal(*given, length);
  return contains(file, fs::path{format("{}", length)});
}

}  // namespace

result<suite> longbench_suite(const data_path& cases, const passage_options& how) {
  GITMEM_TRY(const auto files, read_data(cases));
  GITMEM_TRY(
      const auto items,
      records_of(files, "LongBench v2's {_id, context, question, choice_A to choice_D, answer}"));
  auto made = passage_suite("longbench-v2", files, how);
  for (const auto& item : items) {
    GITMEM_TRY(const auto id, item.text("_id"));
    GITMEM_TRY(auto asked, read_choice_question(item));
    made.haystacks.emplace_back().trials.push_back(
        {id, item["difficulty"].text(), [asked = std::move(asked), how](scratch_home& home) {
           return ask_choice(home, asked, how);
         }});
  }
  return made;
}

result<suite> ruler_suite(const data_path& cases, const passage_options& how,
                          const ruler_filter& only) {
  GITMEM_TRY(const auto files, read_data(cases));
  auto made = passage_suite("ruler", files, how);
  std::size_t number = 0;
  for (const auto& file : files) {
    GITMEM_TRY(
        const auto items,
        records_of(file, "RULER's {input, outputs}, or {question_id, task, prompt, outputs}"));
    for (const auto& item : items) {
      const auto task = ruler_task(item, file.name);
      const auto numbered = format("{}-{}", task, ++number);
      if ((!only.task.empty() && lower(only.task) != lower(task)) ||
          (only.context_length && !has_context_length(item, file.name, *only.context_length)))
        continue;
      ruler_question asked{.answer_prefix = item["answer_prefix"].text()};
      GITMEM_TRY(asked.prompt, item.text(item["prompt"].is_null() ? "input" : "prompt"));
      GITMEM_TRY(asked.outputs, item.texts("outputs"));
      if (item["scorer"].is_text() ? contains(item["scorer"].text(), "part")
                                   : task.starts_with("qa"))
        asked.wanted = ruler_match::any;
      made.haystacks.emplace_back().trials.push_back(
          {item["question_id"].is_null() ? numbered : as_text(item["question_id"]), task,
           [asked = std::move(asked), how](scratch_home& home) {
             return ask_ruler(home, asked, how);
           }});
    }
  }
  return made;
}

}  // namespace gitmem::eval
