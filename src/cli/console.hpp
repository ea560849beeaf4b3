#pragma once

#include <string>
#include <string_view>

#include "src/core/job.hpp"

namespace mohs::cli {

/// Prints "mohs: MESSAGE" as one line of standard error, with control characters escaped.
void print_message(std::string_view message);

/// As in "searching: 41.2%, 3.1e+11 nodes/s, 12 min left; squared norm 3776807". `rate` may be 0.
std::string describe(const Progress& progress, double rate);

/// A job's running commentary. On a terminal, progress is one line that is redrawn; in a log it is
/// plain lines at growing intervals.
class Console {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_line(); }

  void note(std::string_view message);
  /// Printed even when quiet.
  void warn(std::string_view message);

  bool wants_progress(double now) const { return !quiet_ && now >= next_progress_; }
  void progress(double now, const std::string& line);

  /// Call this before writing to standard output, which may be the same terminal.
  void clear_line();

 private:
  bool quiet_;
  bool is_terminal_;
  bool has_open_line_ = false;
  double next_progress_ = 1;
};

}  // namespace mohs::cli
