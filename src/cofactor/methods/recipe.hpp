#pragma once

#include <cstdint>

#include "src/core/host_device.hpp"

// What an attempt to split a number consists of. It is plain data, the same for all the numbers of
// a round, so the threads of a warp never part ways.

namespace mohs::cofactor {

/// Montgomery's R must exceed an unreduced ring's modulus by so many bits: see attempt.hpp.
constexpr int kSpareBits = 4;

enum class Method : std::uint8_t { kPMinusOne, kEcm };

/// A step of ECM's stage 1 is a word: a count of doublings, then what the flags say. A block of
/// steps multiplies the point by a product of primes, adding only the point it started from.
constexpr std::uint32_t kDoublingsMask = 0xFF;
constexpr std::uint32_t kAdds = 0x100;
constexpr std::uint32_t kSubtracts = 0x200;
constexpr std::uint32_t kEndsBlock = 0x400;

constexpr int kMostBabySteps = 32;

/// Positions are indices into an array of words, the code.
struct Recipe {
  Method method;
  /// For ECM the steps; for p - 1 the exponent below its top bit, 32 bits to a word, from the top.
  int stage_one;
  int stage_one_length;  ///< In steps, or in bits.
  /// Stage 2 meets the primes (2 g + 1) h +- u, where u is a baby step. h is a multiple of 12
  /// without prime factors above 5.
  int half_stride;
  /// For each g, a word whose bit i says that the i-th baby step is wanted.
  int pairings;
  int giant_steps;
};

/// For u prime to 6. Static for the reason given in arithmetic/bits.hpp.
static MOHS_HOST_DEVICE bool is_baby_step(int u, int half_stride) {
  return u < half_stride && (half_stride % 5 != 0 || u % 5 != 0);
}

/// A point on a curve -x^2 + y^2 = 1 + d x^2 y^2 over the rationals. No formula needs d.
struct Curve {
  std::uint64_t x_numerator;
  std::uint64_t x_denominator;
  std::uint64_t y_numerator;
  std::uint64_t y_denominator;
};

struct Attempt {
  Recipe recipe;
  Curve curve;
};

}  // namespace mohs::cofactor
