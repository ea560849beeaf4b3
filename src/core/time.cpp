#include "src/core/time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace mohs {
namespace {

constexpr double kMinute = 60;
constexpr double kHour = 60 * kMinute;
constexpr double kDay = 24 * kHour;
constexpr double kYear = 365.25 * kDay;

/// Removes an unsigned decimal number from the front of `text`.
std::optional<double> take_number(std::string_view& text) {
  const std::size_t length = std::min(text.find_first_not_of("0123456789."), text.size());
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + length, value);
  if (error != std::errc() || end != text.data() + length) return std::nullopt;
  text.remove_prefix(length);
  return value;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<double> parse_clock(std::string_view text) {
  std::optional<double> days = 0;
  std::optional<double> hours = take_number(text);
  if (take(text, "-")) days = std::exchange(hours, take_number(text));
  const auto minutes = take(text, ":") ? take_number(text) : std::nullopt;
  const auto seconds = take(text, ":") ? take_number(text) : std::nullopt;
  if (!days || !hours || !minutes || !seconds || !text.empty()) return std::nullopt;
  return *days * kDay + *hours * kHour + *minutes * kMinute + *seconds;
}

}  // namespace

std::optional<double> parse_duration(std::string_view text) {
  if (text.find(':') != std::string_view::npos) return parse_clock(text);
  constexpr std::array<std::pair<std::string_view, double>, 6> kUnits{
      {{"ms", 1e-3}, {"min", kMinute}, {"s", 1}, {"m", kMinute}, {"h", kHour}, {"d", kDay}}};
  std::optional<double> total;
  while (!text.empty()) {
    const std::optional<double> number = take_number(text);
    if (!number) return std::nullopt;
    if (text.empty() && !total) return number;
    take(text, " ");
    const auto* unit =
        std::ranges::find_if(kUnits, [&](const auto& entry) { return take(text, entry.first); });
    if (unit == kUnits.end()) return std::nullopt;
    total = total.value_or(0) + *number * unit->second;
  }
  return total;
}

std::string format_duration(double seconds) {
  const auto in = [&](double unit, std::string_view name) {
    const double count = seconds / unit;
    if (count >= 1e4) return fmt::format("{:.1e} {}", count, name);
    return fmt::format("{:.{}f} {}", count, count < 10 ? 1 : 0, name);
  };
  if (seconds < 2 * kMinute) return in(1, "s");
  if (seconds < 2 * kHour) return in(kMinute, "min");
  if (seconds < 2 * kDay) return in(kHour, "h");
  return seconds < 2 * kYear ? in(kDay, "days") : in(kYear, "years");
}

}  // namespace mohs
