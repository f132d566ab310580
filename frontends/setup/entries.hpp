#pragma once

#include "config/clients.hpp"
#include "frontends/setup/launcher.hpp"
#include "messages/base/error.hpp"

/// gitmem's entries in the text of an agent's settings. A file that does not exist is the empty
/// text, and so is one in which nothing is left.
namespace gitmem::setup {

using config::client;

/// Where the events stand in a file of hooks.
enum class events_place { under_hooks, at_top };

/// Adds what is missing, and points our entries that are there, UMX's too, at this launcher.
result<std::string> with_hooks(const std::string& text, const client& host, const launcher& gitmem,
                               events_place place = {});
result<std::string> without_hooks(const std::string& text, const client& host,
                                  const launcher& gitmem, events_place place = {});

result<std::string> with_server(const std::string& text, const client& host,
                                const launcher& gitmem);
result<std::string> without_server(const std::string& text, const client& host);

/// Lets the agent call the tools that read, and `remember`, without a prompt. None that changes or
/// removes a fact is among them.
result<std::string> with_permissions(const std::string& text, const client& host,
                                     const launcher& gitmem);
result<std::string> without_permissions(const std::string& text, const client& host);

inline constexpr std::string_view own_file_mark = "Written by `gitmem setup`";
/// For files that are wholly ours. They carry the mark, and one without it is left alone.
result<std::string> with_own_file(const std::string& text, std::string content);
std::string without_own_file(const std::string& text);

}  // namespace gitmem::setup
