#include "frontends/eval/scoring.hpp"

#include <algorithm>
#include <memory>

#include <libstemmer.h>
#include <re2/re2.h>

#include "messages/base/format.hpp"

namespace gitmem::eval {
namespace {

/// Sorted, without punctuation and articles.
strings answer_stems(std::string_view answer) {
  static const RE2 punctuation{"[[:punct:]]"};
  const std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> porter{sb_stemmer_new("porter", nullptr),
                                                                  sb_stemmer_delete};
  auto text = lower(answer);
  RE2::GlobalReplace(&text, punctuation, "");
  strings stems;
  for (const auto word : split(text))
    if (!contains(strings{"a", "an", "the", "and"}, word))
      stems.emplace_back(reinterpret_cast<const char*>(
          sb_stemmer_stem(porter.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                          static_cast<int>(word.size()))));
  std::ranges::sort(stems);
  return stems;
}

double word_f1(std::string_view answer, std::string_view reference) {
  const auto given = answer_stems(answer);
  const auto wanted = answer_stems(reference);
  strings common;
  std::ranges::set_intersection(given, wanted, std::back_inserter(common));
  return common.empty() ? 0
                        : static_cast<double>(2 * common.size()) /
                              static_cast<double>(given.size() + wanted.size());
}

double list_f1(std::string_view answer, std::string_view reference) {
  const auto parts = split(reference, ",");
  double sum = 0;
  for (const auto part : parts) {
    double best = 0;
    for (const auto given : split(answer, ","))
      best = std::max(best, word_f1(given, part));
    sum += best;
  }
  return parts.empty() ? 0 : sum / static_cast<double>(parts.size());
}

}  // namespace

double locomo_score(locomo_category kind, std::string_view answer, std::string_view reference) {
  switch (kind) {
    case locomo_category::multi_hop:
      return list_f1(answer, reference);
    case locomo_category::open_domain:  // What follows a semicolon is the reason.
      return word_f1(answer, reference.substr(0, reference.find(';')));
    case locomo_category::adversarial:
      return contains(lower(answer), "not mentioned") ||
                     contains(lower(answer), "no information available")
                 ? 1
                 : 0;
    default:
      return word_f1(answer, reference);
  }
}

std::optional<char> chosen_letter(std::string_view answer) {
  static const RE2 bracketed{R"(The correct answer is \(([A-D])\))"};
  static const RE2 bare{"The correct answer is ([A-D])"};
  const auto text = replace_all(answer, "*", "");
  if (char letter = 0;
      RE2::PartialMatch(text, bracketed, &letter) || RE2::PartialMatch(text, bare, &letter))
    return letter;
  return std::nullopt;
}

double ruler_score(ruler_match wanted, std::string_view answer, const strings& outputs) {
  const auto text = lower(answer);
  const auto held = std::ranges::count_if(outputs, [&](const auto& output) {
    return RE2::PartialMatch(text, format(R"((?:^|\W){}(?:\W|$))", RE2::QuoteMeta(lower(output))));
  });
  if (held == 0)
    return 0;
  return wanted == ruler_match::any
             ? 1
             : static_cast<double>(held) / static_cast<double>(outputs.size());
}

}  // namespace gitmem::eval
