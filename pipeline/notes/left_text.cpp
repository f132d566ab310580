#include "pipeline/notes/left_text.hpp"

#include "messages/base/plain_text.hpp"
#include "pipeline/redact/redactor.hpp"
#include "pipeline/redact/screen.hpp"

namespace gitmem::notes {

result<std::string> text_to_leave(std::string_view typed, std::string_view what,
                                  const workspace& where) {
  GITMEM_TRY(const auto redacted, redact::redactor::of(where));
  auto text = redacted(trim(plain_text(typed)));
  if (const auto threat = where.asked_by == origin::agent ? redact::screen(text) : std::nullopt)
    return fail(errc::refused, "{} tries to steer later agents ({}), so it was not saved", what,
                name(*threat));
  return text;
}

}  // namespace gitmem::notes
