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

/// A root of an odd n that has `least_bits` to kMostRootBits bits, or 0 if there is none.
MOHS_HOST_DEVICE std::uint64_t perfect_root(const Wide& n, int least_bits) {
  constexpr int kNewtonSteps = 6;
  const std::uint64_t low = n.low_word();
  const int bits = n.bits();
  if (low % 8 == 1 && bits <= 2 * kMostRootBits) {
    std::uint64_t inverse = 1;
    for (int i = 0; i < kNewtonSteps; ++i) inverse *= (3 - low * inverse * inverse) / 2;
    // A square root is determined but for its sign and its top bits.
    constexpr std::uint64_t kMask = (std::uint64_t{1} << kMostRootBits) - 1;
    const std::uint64_t root = low * inverse;
    if (is_power_of(n, root & kMask, 2)) return root & kMask;
    if (is_power_of(n, (0 - root) & kMask, 2)) return (0 - root) & kMask;
  }
  for (int exponent = 3; exponent * (least_bits - 1) < bits; exponent += 2) {
    if (bits > exponent * kMostRootBits) continue;
    const auto reciprocal = inverse_of<std::uint64_t>(exponent);
    std::uint64_t inverse = low;
    for (int i = 1; i < kNewtonSteps; ++i) {
      inverse += inverse * (1 - low * word_power(inverse, exponent)) * reciprocal;
    }
    const std::uint64_t root = low * word_power(inverse, exponent - 1);
    if (is_power_of(n, root, exponent)) return root;
  }
  return 0;
}

}  // namespace mohs::cofactor
