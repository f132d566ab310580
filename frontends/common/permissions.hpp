#pragma once

#include "config/sync_settings.hpp"
#include "frontends/invocation/context.hpp"
#include "pipeline/edit/lookup.hpp"
#include "pipeline/edit/quarantine.hpp"
#include "pipeline/notes/shelves.hpp"

/// The reads and choices in which an agent gets less than a person. Jobs are checked where they are
/// decided, and the way into another project by `context`.
namespace gitmem::inline common {

/// Refuses an agent's write in a project that has opted out, before it could be left pending.
result<void> check_may_write(const workspace& where);

/// The memory for an export: of this project or, for a person alone, of the whole home.
result<reading> read_for_export(context& here, bool whole_home);

/// Has the context's jobs run in that mode. Only a person may leave out a project's review.
result<void> use_dream_mode(context& here, config::dream_mode mode);

/// The memory, for a person who is to judge its drafts.
result<reading> read_for_judging(context& here);

/// For an agent, without those that are secret or in quarantine.
std::vector<note> readable_notes(const workspace& where);
/// A person who asks for a secret note gets it with its credentials.
result<notes::filed_note> read_note(context& here, std::string_view name);

/// Nothing for a draft, or for what is secret or in quarantine.
result<std::optional<std::variant<fact, note>>> entry_for_agent(std::string_view id,
                                                                const reading& known);

/// Text that was written to steer agents is not shown to one.
std::string readable_title(const edit::held_item& item, const workspace& where);

}  // namespace gitmem::inline common
