#pragma once

// The definition of every request, for the files that handle them all. Each is a plain aggregate,
// which lets it cross the socket, and is listed in `families.hpp`.
//
// A request may have `bool starts_project() const` (see `any_request`), and
// `static constexpr bool only_appends` if carrying it out twice would write twice. One with
// `static constexpr bool minds_review` sees to it itself that no fact gets past review.

#include "messages/requests/capture.hpp"
#include "messages/requests/code_history.hpp"
#include "messages/requests/continuity.hpp"
#include "messages/requests/dream.hpp"
#include "messages/requests/edit.hpp"
#include "messages/requests/home.hpp"
#include "messages/requests/job.hpp"
#include "messages/requests/lifecycle.hpp"
#include "messages/requests/models.hpp"
#include "messages/requests/notes.hpp"
#include "messages/requests/promotion.hpp"
#include "messages/requests/proposals.hpp"
#include "messages/requests/review.hpp"
#include "messages/requests/store.hpp"
#include "messages/requests/sync.hpp"
#include "messages/requests/upkeep.hpp"
#include "messages/requests/viewer.hpp"
