#include "frontends/eval/reader.hpp"

#include <re2/re2.h>

#include "config/embedded.hpp"

namespace gitmem::eval {
namespace {

std::string prompt_under(std::string_view heading) {
  const auto page = config::embedded("eval/prompts.md");
  const auto title = format("\n## {}\n", heading);
  const auto rest = page.substr(page.find(title)).substr(title.size());
  return one_line(rest.substr(0, rest.find("\n## ")));
}

result<std::string> put_to(const providers::choice& whom, const workspace& user,
                           std::string instructions, std::string text) {
  const providers::question asked{
      .instructions = std::move(instructions), .text = std::move(text), .is_benchmark = true};
  GITMEM_TRY(const auto reply, providers::ask(asked, user, whom));
  return std::string{trim(reply.text)};
}

}  // namespace

result<std::string> reader::answer(std::string_view prompt, const std::string& text) const {
  return put_to(answers, user, prompt_under(prompt), text);
}

result<bool> reader::judge(std::string_view prompt, std::string_view question,
                           std::string_view reference, std::string_view answer) const {
  GITMEM_TRY(
      const auto verdict,
      put_to(judges, user, format("{} {}", prompt_under("judge"), prompt_under(prompt)),
             format("Question: {}\n\nReference: {}\n\nResponse: {}", question, reference, answer)));
  static const RE2 yes_or_no{R"(\b(yes|no)\b)"};
  std::string word;
  return RE2::PartialMatch(lower(verdict), yes_or_no, &word) && word == "yes";
}

json::members reader::method() const {
  return {{"provider", answers.provider},
          {"model", json::text_or_null(answers.model)},
          {"judge_provider", judges.provider},
          {"judge_model", json::text_or_null(judges.model)},
          {"history_format", name(shown_as)}};
}

}  // namespace gitmem::eval
