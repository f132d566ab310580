#include "pipeline/dream/model/answers.hpp"

namespace gitmem::dream::model {
namespace {

constexpr std::size_t most_proposals = 100;

/// Models give one text where a list of one is asked for.
strings texts_of(const json& value) {
  return value.is_text() ? strings{value.text()} : value.texts();
}

fact_kind kind_called(const std::string& word) {
  constexpr std::array open_to_models{fact_kind::rule, fact_kind::decision, fact_kind::environment,
                                      fact_kind::fix};
  const auto kind =
      word == "trap" ? fact_kind::fix : from_name<fact_kind>(word).value_or(fact_kind::finding);
  return contains(open_to_models, kind) ? kind : fact_kind::finding;
}

}  // namespace

result<json> object_in(std::string_view answer, std::string_view key) {
  for (const auto& [opening, closing] : {std::pair{'{', '}'}, std::pair{'[', ']'}}) {
    const auto begin = answer.find(opening);
    const auto end = answer.rfind(closing);
    if (end == std::string_view::npos || begin > end)
      continue;
    const auto parsed = json::parse_or_null(answer.substr(begin, end - begin + 1));
    if (parsed[key].is_array())
      return parsed;
    // A list inside an object that was cut off is not the answer.
    if (parsed.is_array() && begin < answer.find('{'))
      return json::object({{std::string{key}, parsed}});
  }
  return fail(errc::invalid, "the model's answer is not the JSON that was asked for");
}

result<reading_answer> reading_answer_in(std::string_view answer) {
  GITMEM_TRY(const auto given, object_in(answer, "facts"));
  reading_answer read{.one_offs = texts_of(given["one_offs"])};
  for (const auto& item : given["facts"].items())
    read.facts.push_back({kind_called(lower(item["kind"].text())), item["text"].text(),
                          texts_of(item[item["quotes"].is_null() ? "quote" : "quotes"]),
                          texts_of(item["same_as"]), texts_of(item["replaces"])});
  keep_first(read.facts, most_proposals);
  for (const auto& group : given["same"].items())
    read.same.push_back(group.texts());
  return read;
}

}  // namespace gitmem::dream::model
