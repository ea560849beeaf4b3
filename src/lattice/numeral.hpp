#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string_view>

namespace mohs::lattice {

/// A decimal number as it was written: [sign] digits [. digits] [e [sign] digits]. Scanning takes
/// linear time and allocates nothing, so a number can be refused before its value is computed.
/// It refers to the scanned text, which must outlive it.
class Numeral {
 public:
  /// Nothing unless all of `text` is one number.
  static std::optional<Numeral> scan(std::string_view text);

  bool is_integer() const { return significant_digits_ == 0 || scale_ >= 0; }

  /// The decimal length of an integer's value, 0 for zero. Enormous exponents saturate.
  std::int64_t digit_count() const { return significant_digits_ + scale_; }

  /// How many of those digits are zeros that only the exponent supplies.
  std::int64_t implied_zeros() const;

  /// Whether a program might have printed a different integer this way. `in_brackets` tells a
  /// printed array, which keeps more digits, from a plain table. Requires is_integer().
  bool may_be_rounded(bool in_brackets) const;

  /// Requires is_integer(), and a digit_count() that the caller has found affordable.
  mpz_class value() const;

 private:
  Numeral() = default;
  void locate_significant_digits();
  bool fits_double() const;

  std::string_view whole_;
  std::string_view fraction_;
  std::int64_t exponent_ = 0;
  bool negative_ = false;
  bool has_point_ = false;
  bool has_signed_exponent_ = false;

  // The magnitude is m * 10^scale_, where m has significant_digits_ digits and does not end in 0.
  // Both are 0 for zero.
  std::int64_t significant_digits_ = 0;
  std::int64_t scale_ = 0;
};

}  // namespace mohs::lattice
