#include "src/cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "src/core/time.hpp"

namespace mohs::cli {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print_message(std::string_view message) {
  std::string line = "mohs: ";
  for (const char c : message) {
    const auto byte = static_cast<unsigned char>(c);
    line += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  std::fputs((line + '\n').c_str(), stderr);
}

std::string describe(const Progress& progress, double rate) {
  std::string line = progress.phase;
  if (progress.left > 0) {
    line += fmt::format(": {:.1f}%", 100 * progress.done / (progress.done + progress.left));
    if (rate > 0) {
      line += fmt::format(", {:.2e} {}/s, {} left", rate, progress.unit,
                          format_duration(progress.left / rate));
    }
  } else if (rate > 0) {
    line += fmt::format(": {:.2e} {}/s", rate, progress.unit);
  }
  return progress.best.empty() ? line : line + "; " + progress.best;
}

Console::Console(bool quiet) : quiet_(quiet), is_terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::note(std::string_view message) {
  if (!quiet_) warn(message);
}

void Console::warn(std::string_view message) {
  clear_line();
  print_message(message);
}

void Console::progress(double now, const std::string& line) {
  constexpr double kRedrawInterval = 0.5;
  constexpr double kLongestLogInterval = 300;
  if (is_terminal_) {
    // A line that wraps cannot be redrawn.
    std::fputs((kEraseLine + line.substr(0, terminal_columns() - 1)).c_str(), stderr);
    has_open_line_ = true;
    next_progress_ = now + kRedrawInterval;
  } else {
    print_message(fmt::format("[{}] {}", format_duration(now), line));
    next_progress_ = now + std::min(now, kLongestLogInterval);
  }
}

void Console::clear_line() {
  if (std::exchange(has_open_line_, false)) std::fputs(kEraseLine, stderr);
}

}  // namespace mohs::cli
