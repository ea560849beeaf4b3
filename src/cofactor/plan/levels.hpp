#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "src/cofactor/bounds.hpp"
#include "src/cofactor/methods/compile.hpp"

namespace mohs::cofactor {

/// Success is measured on primes close to 2^s, for every other s from here to kMaxLpb.
constexpr int kLeastMeasuredBits = 12;
constexpr int kMeasuredSizes = (kMaxLpb - kLeastMeasuredBits) / 2 + 1;
/// Primes that are 1 and 3 modulo 4. The orders of the first have more twos on every curve, so to
/// mix them would understate the chance of a long run of misses.
constexpr int kPrimeClasses = 2;
constexpr int kRateUnit = 10000;

struct Level {
  Effort effort;
  int products;  ///< Modular products in one attempt.
  /// Primes found by one attempt, with a strong curve, out of kRateUnit.
  std::array<std::array<std::uint16_t, kMeasuredSizes>, kPrimeClasses> found;
};

std::span<const Level> levels();

}  // namespace mohs::cofactor
