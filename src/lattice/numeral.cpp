#include "src/lattice/numeral.hpp"

#include <algorithm>
#include <string>

namespace mohs::lattice {
namespace {

/// Larger than any text is long, so saturating here changes no verdict.
constexpr std::int64_t kExponentCeiling = 1'000'000'000'000'000;

/// Significant digits kept by default: in tables by %g and spreadsheets, in arrays by NumPy.
constexpr std::int64_t kTablePrecision = 6;
constexpr std::int64_t kArrayPrecision = 9;

/// ASCII's, Unicode's, and the en dash that word processors substitute.
constexpr std::string_view kMinusSigns[] = {"-", "\xE2\x88\x92", "\xE2\x80\x93"};

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// +1 or -1, or 0 if no sign is written.
int take_sign(std::string_view& text) {
  for (const std::string_view minus : kMinusSigns) {
    if (take(text, minus)) return -1;
  }
  return take(text, "+") ? 1 : 0;
}

std::string_view take_digits(std::string_view& text) {
  std::size_t length = 0;
  while (length < text.size() && text[length] >= '0' && text[length] <= '9') ++length;
  const std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  return digits;
}

}  // namespace

std::optional<Numeral> Numeral::scan(std::string_view text) {
  Numeral numeral;
  numeral.negative_ = take_sign(text) < 0;
  numeral.whole_ = take_digits(text);
  numeral.has_point_ = take(text, ".");
  numeral.fraction_ = take_digits(text);
  if (numeral.whole_.empty() && numeral.fraction_.empty()) return std::nullopt;

  if (take(text, "e") || take(text, "E")) {
    const int sign = take_sign(text);
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return std::nullopt;
    for (const char digit : digits) {
      numeral.exponent_ = std::min(10 * numeral.exponent_ + (digit - '0'), kExponentCeiling);
    }
    if (sign < 0) numeral.exponent_ = -numeral.exponent_;
    numeral.has_signed_exponent_ = sign != 0;
  }
  if (!text.empty()) return std::nullopt;
  numeral.locate_significant_digits();
  return numeral;
}

void Numeral::locate_significant_digits() {
  const std::int64_t point = std::ssize(whole_);
  const auto digit = [&](std::int64_t i) { return i < point ? whole_[i] : fraction_[i - point]; };
  std::int64_t begin = 0;
  std::int64_t end = point + std::ssize(fraction_);
  while (begin < end && digit(begin) == '0') ++begin;
  while (begin < end && digit(end - 1) == '0') --end;
  significant_digits_ = end - begin;
  scale_ = begin == end ? 0 : exponent_ + point - end;
}

std::int64_t Numeral::implied_zeros() const {
  if (significant_digits_ == 0) return 0;
  return std::max<std::int64_t>(0, exponent_ - std::ssize(fraction_));
}

/// Strictly below 2^53, because 2^53 + 1 rounds to 2^53.
bool Numeral::fits_double() const {
  constexpr std::int64_t kDigitsOfBound = 16;
  if (digit_count() != kDigitsOfBound) return digit_count() < kDigitsOfBound;
  return abs(value()) < mpz_class(1) << 53;
}

// Digits are lost in two places: in the conversion to a double, and in printing too few of them.
// Short output proves nothing, since printers trim zeros: NumPy shows 1000000001 as 1.e+09, and %g
// shows 1000001 as 1e+06. What marks 1e6 and 2.5e9 as typed is that printf always signs exponents.
bool Numeral::may_be_rounded(bool in_brackets) const {
  if (!has_point_ && !has_signed_exponent_) return false;
  if (!fits_double()) return true;
  if (implied_zeros() == 0) return false;
  if (!has_signed_exponent_ && significant_digits_ < kTablePrecision) return false;
  return digit_count() > (in_brackets && has_point_ ? kArrayPrecision : kTablePrecision);
}

mpz_class Numeral::value() const {
  mpz_class result;
  if (significant_digits_ == 0) return result;
  std::string digits(whole_);
  digits += fraction_;
  digits.erase(0, digits.find_first_not_of('0'));
  digits.resize(digit_count(), '0');
  result.set_str(digits, 10);
  if (negative_) result = -result;
  return result;
}

}  // namespace mohs::lattice
