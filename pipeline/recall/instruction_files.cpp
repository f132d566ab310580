#include "pipeline/recall/instruction_files.hpp"

#include <algorithm>

#include "pipeline/facts/eligibility.hpp"
#include "pipeline/facts/sameness.hpp"
#include "pipeline/text/statement.hpp"

namespace gitmem::recall {
namespace {

constexpr std::size_t most_passages = 256;
constexpr std::size_t most_lines_compared = 32;

/// Stemming may change a word's last letter, but none before it.
std::string_view start_of(std::string_view term) {
  return term.size() > 3 ? head_bytes(term, term.size() - 1) : term;
}

}  // namespace

instruction_files::instruction_files(text::indexes stores, const std::string& client) {
  for (const auto& index : stores)
    for (const auto kind : {note_kind::instructions, note_kind::native_memory})
      for (const auto row :
           index.rows_with(storage::schema::key_type::note, name(kind), most_passages))
        if (const auto item = index.entry_at(row))
          if (const auto* written = std::get_if<note>(&*item);
              written != nullptr && contains(written->loaded_by, client))
            text_.append(lower(written->body)).push_back('\n');
}

bool instruction_files::say(std::string_view text, std::optional<fact_kind> kind) const {
  if (text_.empty())
    return false;
  if (const auto pieces = split(text, "`"); kind == fact_kind::command && pieces.size() > 1) {
    const auto without_folder = trim(pieces[1].substr(pieces[1].rfind('&') + 1));
    return contains(text_, lower(without_folder));
  }
  const text::statement said{facts::point_of(text)};
  if (said.terms().empty())
    return false;
  // Lines are found by their bytes, since stemming the files would take longer than a hook may.
  const auto longest = start_of(*std::ranges::max_element(said.terms(), {}, &std::string::size));
  std::size_t compared = 0;
  for (auto at = text_.find(longest); at != std::string::npos && compared < most_lines_compared;) {
    const auto begin = text_.rfind('\n', at) + 1;
    const auto end = text_.find('\n', at);
    const auto line = std::string_view{text_}.substr(begin, end - begin);
    if (std::ranges::all_of(said.terms(), [&](const std::string& term) {
          return contains(line, start_of(term));
        })) {
      if (facts::covers(text::statement{line}, said))
        return true;
      ++compared;
    }
    at = text_.find(longest, end);
  }
  return false;
}

}  // namespace gitmem::recall
