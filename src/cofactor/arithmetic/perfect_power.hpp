#pragma once

#include <cstdint>

#include "src/cofactor/arithmetic/wide.hpp"

// A root that fits a word is the root modulo 2^64, which Newton's method finds with a few dozen
// word products.

namespace mohs::cofactor {

constexpr int kMostRootBits = 62;

MOHS_HOST_DEVICE std::uint64_t word_power(std::uint64_t base, int exponent) {
  std::uint64_t power = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) power *= base;
  }
  return power;
}

MOHS_HOST_DEVICE bool is_power_of(const Wide& n, std::uint64_t root, int exponent) {
  if (bit_length(root) != (n.bits() + exponent - 1) / exponent) return false;
  const Wide divisor = Wide::of(root);
  Wide rest = n;
  for (int i = 0; i < exponent; ++i) {
    if (!rest.divide_exactly(divisor)) return false;
  }
  return rest.is_one();
}

constexpr int kNewtonSteps = 6;

/// Of an odd word, for an odd exponent.
MOHS_HOST_DEVICE std::uint64_t word_root(std::uint64_t word, int exponent) {
  const auto reciprocal = inverse_of<std::uint64_t>(exponent);
  std::uint64_t inverse = word;
  for (int i = 1; i < kNewtonSteps; ++i) {
    inverse += inverse * (1 - word * word_power(inverse, exponent)) * reciprocal;
  }
  return word * word_power(inverse, exponent - 1);
}

/// Of a word that is 1 modulo 8: the root that is 1 modulo 4. It has one top bit less that is
/// right.
MOHS_HOST_DEVICE std::uint64_t word_square_root(std::uint64_t word) {
  std::uint64_t inverse = 1;
  for (int i = 0; i < kNewtonSteps; ++i) inverse *= (3 - word * inverse * inverse) / 2;
  return word * inverse;
}

/// A proper root of an odd n, or 0. One is found if n is a power of a number of `least_bits` to
/// kMostRootBits bits.
MOHS_HOST_DEVICE std::uint64_t perfect_root(const Wide& n, int least_bits) {
  const int bits = n.bits();
  std::uint64_t word = n.low_word();
  // A 16th power has an eighth root that fits.
  for (int twos = 1; twos <= 8; twos *= 2) {
    const std::uint64_t known = (std::uint64_t{1} << (kMostRootBits - twos / 8)) - 1;
    for (int odd = twos == 1 ? 3 : 1; twos * odd * (least_bits - 1) < bits; odd += 2) {
      if (bits > twos * odd * kMostRootBits) continue;
      const std::uint64_t root = word_root(word, odd);
      if (is_power_of(n, root & known, twos * odd)) return root & known;
      if (is_power_of(n, (0 - root) & known, twos * odd)) return (0 - root) & known;
    }
    if (word % 8 != 1) break;
    word = word_square_root(word);
  }
  return 0;
}

}  // namespace mohs::cofactor
