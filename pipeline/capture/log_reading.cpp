#include "pipeline/capture/log_reading.hpp"

#include "pipeline/capture/reader.hpp"

namespace gitmem::capture {
namespace {

result<log_survey> survey_of(const transcript& source, const cursor& last) {
  if (const auto survey = reader_of(source.tool).survey)
    return survey(source, last);
  return log_survey{{{source.file, last.offset}}};
}

}  // namespace

bool only_adds(const transcript& source, const cursor& last) {
  if (!has_grown(source, last))
    return false;
  const auto survey = survey_of(source, last);
  return survey && !survey->reaches_back;
}

result<bool> read_log(const transcript& source, cursor& last,
                      const std::function<void(node)>& visit) {
  GITMEM_TRY(const auto survey, survey_of(source, last));
  if (last.offset > 0 && survey.reaches_back) {
    // It has just grown again, and the next read starts over.
    last = {.taken = std::move(last.taken)};
    return false;
  }
  std::uint64_t end = 0;
  for (const auto& part : survey.parts) {
    const auto take = [&](node record, std::uint64_t start) {
      if (!part.left_out.contains(start))
        visit(record);
    };
    GITMEM_TRY(end, for_each_record_in(part.file, part.from, part.to, take));
  }
  last.advance(source, end);
  last.last_record = survey.last_record;
  if (survey.is_provisional)
    last.seal.clear();
  return survey.took_back;
}

}  // namespace gitmem::capture
