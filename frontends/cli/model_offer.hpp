#pragma once

#include "config/clients.hpp"
#include "frontends/invocation/context.hpp"

/// `setup`'s offer to have one of the user's own agents write the memory.
namespace gitmem::cli {

/// The provider for `--model NAME`, which may name it or its agent. Empty for `none`.
result<std::string> provider_called(std::string_view name);

/// Says who would get what and at what cost, and asks. Returns the provider; empty for a no, and
/// nothing if none of these agents can be one.
std::optional<std::string> offer_a_model(context& here,
                                         const std::vector<const config::client*>& agents);

/// Has the configured model read every project, until it fails or the day's cap is reached.
void read_backlog(context& here);

}  // namespace gitmem::cli
