#pragma once

#include "frontends/invocation/context.hpp"
#include "pipeline/report/choice.hpp"

/// Turns what a person chose into jobs.
namespace gitmem::viewer {

using undoing = std::function<result<void>(invocation::context&)>;

struct done_action {
  std::string deed;     ///< Such as "Forgotten".
  undoing undo;         ///< Empty if nothing takes it back.
  std::string title;    ///< Of the record.
  std::string remark;   ///< What else came of it, as a sentence.
  std::string fact_id;  ///< Of the fact that it added.
};

/// The deed with the record that it was done to.
std::string describe(const done_action& done);

/// Sends the job that an action stands for. A fact that is no longer as the person saw it is left
/// alone, and the error says so. It may move `here` to another project.
result<done_action> carry_out(const report::action& wanted, invocation::context& here);

}  // namespace gitmem::viewer
