#include "storage/state/stats_log.hpp"

#include <charconv>

#include "config/settings.hpp"
#include "storage/os/files.hpp"

namespace gitmem::storage::inline state {
namespace {

constexpr std::chrono::days counts_kept_for{400};
/// Stands for an empty field, such as the project of a folder that belongs to none.
constexpr std::string_view empty_field = "-";

fs::path stats_folder(const config::home& home) {
  return home.state() / "stats";
}

void sweep_old_counts(const workspace& where) {
  const auto oldest = iso_date(where.now - counts_kept_for);
  std::error_code ignored;
  for (const auto& file : list_files(stats_folder(where.home), ".tsv"))
    if (file < oldest)
      fs::remove(stats_folder(where.home) / file, ignored);
}

}  // namespace

void add_counts(const std::vector<count>& counts, const workspace& where) {
  if (!where.settings.of<config::stats_settings>().enabled)
    return;
  const auto file = stats_folder(where.home) / (iso_date(where.now) + ".tsv");
  if (!stamp_of(file)) {
    if (!is_folder(where.home.state()))
      return;  // A look-up creates no home.
    sweep_old_counts(where);
  }
  const auto field = [](std::string_view text) { return text.empty() ? empty_field : text; };
  std::string lines;
  for (const auto& [what, detail, amount] : counts)
    if (amount > 0)
      lines +=
          format("{}\t{}\t{}\t{}\n", field(where.project.slug), name(what), field(detail), amount);
  if (!lines.empty())
    std::ignore = append_to_file(file, lines);
}

void count_search(std::size_t hits, const workspace& where) {
  add_counts({{counter::lookup, "search"}, {counter::answered, "search", hits > 0 ? 1U : 0U}},
             where);
}

result<void> visit_counts(const config::home& home, std::string_view first_date,
                          const count_visitor& visit) {
  const auto text_of = [](std::string_view field) { return field == empty_field ? "" : field; };
  for (const auto& file : list_files(stats_folder(home), ".tsv")) {
    const std::string date = fs::path{file}.stem();
    if (date < first_date || !parse_time(date))
      continue;
    GITMEM_TRY(const auto content, read_file_or_empty(stats_folder(home) / file));
    for (const auto line : lines_of(without_bom(content))) {
      const auto fields = split(line, "\t");
      const auto what = fields.size() == 4 ? from_name<counter>(fields[1]) : std::nullopt;
      if (std::size_t amount = 0;
          what && std::from_chars(fields[3].begin(), fields[3].end(), amount).ec == std::errc{})
        visit(date, text_of(fields[0]), {*what, text_of(fields[2]), amount});
    }
  }
  return {};
}

result<void> reset_counts(const config::home& home, std::string_view project) {
  const auto start = format("{}\t", project);
  for (const auto& day : list_files(stats_folder(home), ".tsv")) {
    const auto file = stats_folder(home) / day;
    GITMEM_TRY(const auto content, project.empty() ? "" : read_file_or_empty(file));
    std::string kept;
    for (const auto line : lines_of(content))
      if (!line.starts_with(start))
        kept.append(line).push_back('\n');
    if (std::error_code failure; !kept.empty())
      GITMEM_CHECK(replace_file(file, kept));
    else if (fs::remove(file, failure); failure)
      return fail(errc::io, "cannot remove {}: {}", file.string(), failure.message());
  }
  return {};
}

}  // namespace gitmem::storage::inline state
