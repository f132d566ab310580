#pragma once

#include "config/workspace.hpp"
#include "messages/model/decision.hpp"
#include "messages/requests/capture.hpp"
#include "messages/requests/continuity.hpp"

/// The requests that this folder answers, each with the changes that it asks for.
namespace gitmem::capture {

result<decision<collect_report>> decide(const collect_request& request, const workspace& where);
result<decision<import_report>> decide(const import_request& request, const workspace& where);
result<decision<kept_report>> decide(const store_blob_request& request, const workspace& where);
result<decision<purged_blobs>> decide(const purge_blobs_request& request, const workspace& where);

}  // namespace gitmem::capture
