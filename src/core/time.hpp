#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace mohs {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// The seconds in "90", "250ms", "1.5h", "1d12h", or SLURM's "23:30:00" and "6-23:30:00".
/// Empty for anything else, "23:30" included: it reads as hours or as minutes.
std::optional<double> parse_duration(std::string_view text);

/// To about two digits, for people: "4.2 s", "17 min", "3.1 days".
std::string format_duration(double seconds);

}  // namespace mohs
