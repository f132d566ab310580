#include "pipeline/proposals/kinds.hpp"

#include <array>
#include <cctype>

#include "messages/base/format.hpp"
#include "messages/base/id.hpp"
#include "messages/base/text.hpp"

namespace gitmem::proposals {

const proposal_kind& kind_of(std::string_view branch) {
  for (const auto* kind :
       {&kinds::dream, &kinds::lint, &kinds::correction, &kinds::forget, &kinds::rollback,
        &kinds::hypothesis, &kinds::remember, &kinds::edit, &kinds::promotion})
    if (branch.starts_with(kind->prefix))
      return *kind;
  return kinds::edit;
}

bool is_proposal_branch(std::string_view branch) {
  return branch.starts_with("dream/") || branch.starts_with("proposal/");
}

std::string branch_part(std::string_view words) {
  constexpr std::size_t longest = 60;
  std::string part;
  for (const char c : lower(words))
    if (std::isalnum(static_cast<unsigned char>(c)) != 0)
      part += c;
    else if (!part.ends_with('-'))
      part += '-';
  part = trim(trim(part, "-").substr(0, longest), "-");
  return part.empty() ? hex_hash(words) : part;
}

std::string branch_for(const proposal_kind& kind, std::string_view words) {
  auto branch = format("{}{}", kind.prefix, branch_part(words));
  // The words of a promotion may start as another kind does.
  return &kind_of(branch) == &kind ? branch : branch_for(kind, format("promote-{}", words));
}

std::string fresh_branch(const proposal_kind& kind, timestamp now) {
  const auto day = replace_all(iso_date(now), "-", "");
  if (&kind == &kinds::dream)
    return branch_for(kind, format("{}-extract-{}", day, short_id(new_id(now))));
  const auto clock = replace_all(iso_time(now).substr(iso_date(now).size() + 1, 8), ":", "");
  return branch_for(kind, format("{}-{}{}", day, clock, &kind == &kinds::lint ? "-report" : ""));
}

}  // namespace gitmem::proposals
