#pragma once

#include "pipeline/recall/injection.hpp"
#include "pipeline/report/card.hpp"

/// What a hook would say, for a person to read. None of it leaves a trace.
namespace gitmem::report {

/// A reason such as `keyword:migrat,databas`, with each stem as it is spelled in the first of the
/// texts that has it.
std::string spelled_out(const std::string& reason, const strings& texts);

/// `rehearse_cue`, with the reasons in the words that were typed.
result<recall::injection> rehearse(const cue& asked, const workspace& where);

struct opening_line {
  std::string id;
  std::string text;
  std::string reason;
  std::optional<fact_card> fact;  ///< Nothing for a line from a session, a note or a document.
  std::vector<choice> choices;
};

struct opening_block {
  std::vector<opening_line> lines;
  std::size_t tokens = 0;
};
/// What the next session will be told at its start.
result<opening_block> read_opening_block(const source& from);

}  // namespace gitmem::report
