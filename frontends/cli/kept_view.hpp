#pragma once

#include "frontends/invocation/context.hpp"
#include "messages/requests/continuity.hpp"

namespace gitmem::cli {

inline void print_kept(const context& here, const kept_report& kept, std::string_view plain) {
  for (const auto& remark : kept.remarks)
    here.out.note(remark);
  if (here.wants_json)
    here.out.print(json::object({{"key", kept.key}, {"path", kept.file.string()}}));
  else
    here.out.line(plain);
}

}  // namespace gitmem::cli
