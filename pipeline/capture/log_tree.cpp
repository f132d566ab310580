#include "pipeline/capture/log_tree.hpp"

#include <unordered_map>

#include "pipeline/capture/lines.hpp"

namespace gitmem::capture {

result<log_survey> survey_tree(const transcript& source, const cursor& last,
                               tree_link (*link_of)(node)) {
  struct entry {
    std::uint64_t start = 0;
    std::size_t parent = 0;  ///< Counted from 1; 0 for a root.
  };
  std::vector<entry> entries;
  std::unordered_map<std::string, std::size_t> numbers;
  log_survey survey{.parts = {{source.file, last.offset}}, .last_record = last.last_record};
  auto& part = survey.parts.front();
  const auto add = [&](node record, std::uint64_t start) {
    const auto [id, parent] = link_of(record);
    if (id.empty())
      return;
    auto follows = entries.size();
    if (parent && *parent != survey.last_record) {
      survey.reaches_back = true;
      // A parent that is missing was on a broken line, which takes nothing back.
      const auto known = numbers.find(std::string{*parent});
      follows = parent->empty() ? 0 : known != numbers.end() ? known->second : follows;
    }
    entries.push_back({start, follows});
    survey.last_record = id;
    numbers[survey.last_record] = entries.size();
  };
  GITMEM_TRY(part.to, for_each_record_in(source.file, part.from, part.to, add));
  for (auto number = entries.size(), kept = number; number > 0; --number)
    if (const auto& each = entries[number - 1]; number == kept)
      kept = each.parent;
    else
      part.left_out.insert(each.start);
  survey.took_back = !part.left_out.empty();
  return survey;
}

}  // namespace gitmem::capture
