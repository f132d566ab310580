#include <algorithm>

#include "frontends/cli/given_text.hpp"
#include "frontends/cli/note_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/note_shapes.hpp"
#include "pipeline/recall/artifacts.hpp"

namespace gitmem::cli {
namespace {

std::vector<recall::artifact> readable_artifacts(const workspace& where, const output& out) {
  auto all = recall::read_artifacts(where);
  if (const auto files = recall::list_artifact_files(where).size(); files > all.size())
    out.note(
        format("{} cannot be read; 'gitmem doctor' says why", counted(files - all.size(), "file")));
  return all;
}

class artifact_add_command final : public command {
 public:
  void declare(options& flags) override {
    const auto words = flags.value("CONCLUSION", words_, "One sentence that makes sense alone");
    flags.value("--conclusion", request_.conclusion, "The same as CONCLUSION").excludes(words);
    flags.value("--evidence", request_.evidence, "What it rests on; may be repeated");
    flags.value("--invalidates-when", request_.invalidates_when,
                "A condition that names a file, a folder or a date; may be repeated");
    flags.value("--confidence", request_.confidence, "From 0 to 1");
    flags.value("--body", request_.body, "The reasoning at length");
    flags.value("--id", request_.id, "By default it is made of the conclusion");
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto words, given_text(words_));
    request_.conclusion += words;
    if (request_.conclusion.empty())
      return fail(errc::usage, "give the conclusion");
    GITMEM_TRY(const auto kept, here.submit(request_));
    print_kept(here, kept, kept.key);
    return {};
  }

 private:
  artifact_request request_;
  strings words_;
};

class artifact_list_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    const auto all = readable_artifacts(where, here.out);
    if (here.wants_json) {
      here.out.print(encoded(all));
      return {};
    }
    for (const auto& drawn : all)
      here.out.cells(
          {{drawn.id, style::cyan},
           {format("[{}]", status_word(drawn)), drawn.invalidated ? style::red : style::dim},
           drawn.conclusion});
    if (all.empty() && here.out.is_terminal())
      here.out.line("There is no artifact. Save one with: gitmem artifact add CONCLUSION");
    return {};
  }
};

class artifact_show_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("ID", id_, "The artifact's id, or any unique part of it").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    auto found = readable_artifacts(where, here.out);
    const bool is_whole = contains(found, id_, &recall::artifact::id);
    std::erase_if(found, [&](const recall::artifact& each) {
      return is_whole ? each.id != id_ : !contains(lower(each.id), lower(id_));
    });
    if (found.empty())
      return fail(errc::not_found, "no artifact has the id '{}'; 'gitmem artifact list' shows them",
                  one_line(id_));
    if (found.size() > 1 && !is_whole)
      return fail(errc::invalid, "'{}' is part of several ids, such as {} and {}; give more of it",
                  one_line(id_), found[0].id, found[1].id);
    if (here.wants_json)
      here.out.print(encoded(found.front()));
    else
      show(here.out, found.front());
    return {};
  }

 private:
  static void show(const output& out, const recall::artifact& drawn) {
    out.line(drawn.conclusion, style::bold);
    std::vector<row> rows{{{"id", style::dim}, drawn.id},
                          {{"status", style::dim}, status_word(drawn)}};
    const auto add = [&](std::string_view label, const strings& values) {
      for (const auto& value : values)
        if (!value.empty())
          rows.push_back({{label, style::dim}, one_line(value)});
    };
    add("because", {drawn.invalidation_reason});
    add("drawn", {drawn.created ? iso_date(*drawn.created) : ""});
    add("confidence", {drawn.confidence ? format("{}", *drawn.confidence) : ""});
    add("evidence", drawn.evidence);
    add("invalid when", drawn.invalidates_when);
    out.table({}, rows);
    if (!drawn.body.empty())
      out.line("\n" + drawn.body);
  }

  std::string id_;
};

}  // namespace

void add_artifact_commands(command_table& table) {
  constexpr auto group = command_group::continuity;
  table.add_parent({"artifact", group, "Conclusions with their evidence", "gitmem artifact list"});
  table.add<artifact_add_command>(
      {"artifact add", group, "Save a conclusion, and when it stops holding",
       "gitmem artifact add \"The cart cap protects the tax service\" --evidence \"Load test of 3 "
       "May\" --invalidates-when \"app/tax.py changes\""});
  table.add<artifact_list_command>(
      {"artifact list", group, "List the conclusions", "gitmem artifact list"});
  table.add<artifact_show_command>(
      {"artifact show", group, "Show a conclusion in full", "gitmem artifact show cart-cap"});
}

}  // namespace gitmem::cli
