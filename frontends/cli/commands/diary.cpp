#include "pipeline/notes/diary.hpp"

#include "frontends/cli/given_text.hpp"
#include "frontends/cli/note_output.hpp"
#include "frontends/cli/parser/command.hpp"
#include "frontends/common/note_shapes.hpp"

namespace gitmem::cli {
namespace {

class diary_append_command final : public command {
 public:
  void declare(options& flags) override {
    flags.value("WORDS", words_, "What happened").required();
  }

  result<void> run(context& here) override {
    GITMEM_TRY(auto text, given_text(words_));
    GITMEM_TRY(const auto kept, here.submit(diary_request{std::move(text)}));
    print_kept(here, kept, kept.file.string());
    return {};
  }

 private:
  strings words_;
};

class diary_read_command final : public command {
 public:
  result<void> run(context& here) override {
    GITMEM_TRY(const auto where, here.find_workspace());
    GITMEM_TRY(const auto diary, notes::read_diary(where));
    if (here.wants_json)
      here.out.print(encoded(notes::diary_entries(diary)));
    else if (!trim(diary).empty())
      here.out.line(trim(diary));
    else if (here.out.is_terminal())
      here.out.line("The diary is empty. Start it with: gitmem diary append WORDS");
    return {};
  }
};

}  // namespace

void add_diary_commands(command_table& table) {
  constexpr auto group = command_group::continuity;
  table.add_parent(
      {"diary", group, "Your own log of a project, kept out of git", "gitmem diary read"});
  table.add<diary_append_command>({"diary append", group, "Add an entry under today's date",
                                   "gitmem diary append Tried the new tax client"});
  table.add<diary_read_command>({"diary read", group, "Print the diary", "gitmem diary read"});
}

}  // namespace gitmem::cli
