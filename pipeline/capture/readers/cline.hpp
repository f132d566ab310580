#pragma once

#include "pipeline/capture/reader.hpp"

/// The tasks that Cline's editor extensions kept before they shared the CLI's sessions.
namespace gitmem::capture::cline {

inline constexpr std::string_view task_file = "ui_messages.json";

paths task_files(const search& scope);
result<std::vector<transcript>> describe_task(const fs::path& file);
result<void> read_task(const transcript& source, recorder& out);

}  // namespace gitmem::capture::cline
