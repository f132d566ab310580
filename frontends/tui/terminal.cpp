#include "frontends/tui/terminal.hpp"

#include <array>
#include <climits>
#include <clocale>
#include <csignal>
#include <map>

#include <fcntl.h>
#include <langinfo.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "frontends/engine_client/interruption.hpp"
#include "storage/os/files.hpp"

#define NCURSES_NOMACROS  // They would take names such as `erase` and `move`.
#define NCURSES_WIDECHAR 1
#include <curses.h>

namespace gitmem::tui {
namespace {

constexpr int key_patience_ms = 200;
constexpr int escape_patience_ms = 30;
constexpr wint_t paste_begins = KEY_MAX + 1000;
constexpr wint_t paste_ends = KEY_MAX + 1001;
constexpr std::string_view mark_pastes = "\033[?2004h";
constexpr std::string_view unmark_pastes = "\033[?2004l";
constexpr std::array fatal_signals{SIGHUP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

/// What a signal handler needs to restore the terminal, since it may not call ncurses.
termios modes_before;
std::string leaving_codes;

void send_codes(std::string_view codes) {
  std::ignore = ::write(STDOUT_FILENO, codes.data(), codes.size());
}

void restore_and_die(int number) {
  send_codes(leaving_codes);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &modes_before);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

bool has_hung_up() {
  pollfd input{.fd = STDIN_FILENO};
  return ::poll(&input, 1, 0) > 0;
}

key key_named(wint_t code, bool is_function) {
  static const std::map<wint_t, key> functions{{KEY_UP, key::up},
                                               {KEY_DOWN, key::down},
                                               {KEY_LEFT, key::left},
                                               {KEY_RIGHT, key::right},
                                               {KEY_PPAGE, key::page_up},
                                               {KEY_NPAGE, key::page_down},
                                               {KEY_HOME, key::home},
                                               {KEY_END, key::end},
                                               {KEY_ENTER, key::enter},
                                               {KEY_BTAB, key::back_tab},
                                               {KEY_BACKSPACE, key::backspace},
                                               {KEY_DC, key::erase}};
  static const std::map<wint_t, key> controls{
      {'\n', key::enter},      {'\r', key::enter},     {'\t', key::tab},  {0x1B, key::escape},
      {0x7F, key::backspace},  {'\b', key::backspace}, {0x01, key::home}, {0x05, key::end},
      {0x15, key::erase_line}, {0x17, key::erase_word}};
  const auto& known = is_function ? functions : controls;
  if (const auto found = known.find(code); found != known.end())
    return found->second;
  return is_function || code < ' ' ? key::none : key::text;
}

std::string as_utf8(wint_t code) {
  std::array<char, MB_LEN_MAX> bytes{};
  std::mbstate_t state{};
  const auto size = std::wcrtomb(bytes.data(), static_cast<wchar_t>(code), &state);
  return {bytes.data(), size > bytes.size() ? 0 : size};
}

class curses_terminal final : public terminal {
 public:
  result<void> start() {
    ::tcgetattr(STDIN_FILENO, &modes_before);
    screen_ = ::newterm(nullptr, stdout, stdin);
    if (screen_ == nullptr || ::tigetstr("cup") == nullptr)
      return fail(errc::invalid,
                  "this terminal cannot move its cursor; check TERM, or use 'gitmem view'");
    leaving_codes = unmark_pastes;
    for (const auto* capability : {"sgr0", "cnorm", "rmkx", "rmcup"})
      if (const auto* code = ::tigetstr(capability))
        leaving_codes += code;
    for (const int number : fatal_signals)
      std::signal(number, restore_and_die);

    ::cbreak();
    ::noecho();
    ::curs_set(0);
    ::keypad(stdscr, true);
    ::wtimeout(stdscr, key_patience_ms);
    ::set_escdelay(escape_patience_ms);
    ::define_key("\033[200~", paste_begins);
    ::define_key("\033[201~", paste_ends);
    send_codes(mark_pastes);
    start_colours();
    // Jobs report their progress there, which would write over the screen.
    GITMEM_TRY(const auto nowhere, storage::open_file("/dev/null", O_WRONLY));
    errors_ = storage::descriptor{::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)};
    ::dup2(nowhere.get(), STDERR_FILENO);
    return {};
  }

  ~curses_terminal() override {
    if (errors_)
      ::dup2(errors_.get(), STDERR_FILENO);
    if (screen_ == nullptr)
      return;
    send_codes(unmark_pastes);
    ::endwin();
    ::delscreen(screen_);
    for (const int number : fatal_signals)
      std::signal(number, SIG_DFL);
  }

  extent size() const override {
    return {static_cast<std::size_t>(::getmaxx(stdscr)),
            static_cast<std::size_t>(::getmaxy(stdscr))};
  }

  void draw(const lines& rows) override {
    ::werase(stdscr);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      ::wmove(stdscr, static_cast<int>(row), 0);
      for (const auto& part : rows[row]) {
        ::wattr_set(stdscr, attributes_of(part),
                    has_colour_ ? static_cast<short>(part.look) : short{0}, nullptr);
        ::waddstr(stdscr, part.text.c_str());
      }
    }
    ::wrefresh(stdscr);
  }

  keystroke read() override {
    wint_t code = 0;
    const int kind = ::wget_wch(stdscr, &code);
    if (engine_client::interruption::happened() || (kind == ERR && has_hung_up()))
      return {key::closed};
    if (kind == ERR)
      return {};
    if (kind == KEY_CODE_YES && (code == paste_begins || code == paste_ends))
      is_pasting_ = code == paste_begins;
    const auto which = key_named(code, kind == KEY_CODE_YES);
    if (is_pasting_ && kind == OK)
      return {key::pasted, which == key::text ? as_utf8(code) : " "};
    return {which, which == key::text ? as_utf8(code) : ""};
  }

 private:
  void start_colours() {
    const auto* unwanted = std::getenv("NO_COLOR");
    has_colour_ = (unwanted == nullptr || *unwanted == '\0') && ::has_colors() &&
                  ::start_color() == OK && ::use_default_colors() == OK;
    if (!has_colour_)
      return;
    const std::map<tone, short> colours{{tone::strong, -1},
                                        {tone::faint, -1},
                                        {tone::accent, COLOR_CYAN},
                                        {tone::good, COLOR_GREEN},
                                        {tone::warning, COLOR_YELLOW},
                                        {tone::bad, COLOR_RED}};
    for (const auto& [look, colour] : colours)
      ::init_pair(static_cast<short>(look), colour, -1);
  }

  static attr_t attributes_of(const span& part) {
    return (part.look == tone::strong ? A_BOLD : A_NORMAL) |
           (part.look == tone::faint ? A_DIM : A_NORMAL) | (part.inverted ? A_REVERSE : A_NORMAL);
  }

  engine_client::interruption
      until_interrupted_;  ///< Before ncurses, which then leaves SIGINT alone.
  SCREEN* screen_ = nullptr;
  storage::descriptor errors_;
  bool has_colour_ = false;
  bool is_pasting_ = false;
};

}  // namespace

result<std::unique_ptr<terminal>> terminal::open() {
  if (::isatty(STDIN_FILENO) != 1 || ::isatty(STDOUT_FILENO) != 1)
    return fail(
        errc::invalid,
        "the TUI needs a terminal; 'gitmem view --list' and 'gitmem search' work in a pipe");
  // All that gitmem stores and prints is UTF-8, whatever the locale says.
  if (std::setlocale(LC_CTYPE, "") == nullptr ||
      std::string_view{::nl_langinfo(CODESET)} != "UTF-8")
    std::setlocale(LC_CTYPE, "C.UTF-8");
  auto opened = std::make_unique<curses_terminal>();
  GITMEM_CHECK(opened->start());
  return opened;
}

}  // namespace gitmem::tui
