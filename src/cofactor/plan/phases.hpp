#pragma once

#include <cstdint>

#include "src/cofactor/bounds.hpp"
#include "src/core/host_device.hpp"

namespace mohs::cofactor {

/// The kernels are compiled for numbers of 2 to 12 limbs of 32 bits.
constexpr int kLeastLimbs = 2;
constexpr int kMostLimbs = 12;
constexpr int kMostBits = 32 * kMostLimbs;

/// Trial division takes out the primes below 2^bits: few from a cofactor, which should have none,
/// and more from all other numbers.
constexpr int kCofactorTrialBits = 6;
constexpr int kTrialBits = 12;

// A pair goes through phases. In a sifting phase one of its numbers is tested for smoothness, with
// limited effort: the cofactor that the siever gave, or else the whole norm. The last phase, which
// only relations should reach, factors all that is left, with all the effort that takes.

constexpr int kFinishing = 2 * kSides;
constexpr int kPhases = kFinishing + 1;

MOHS_HOST_DEVICE constexpr int sifting_phase(int side, bool is_whole_norm) {
  return side + (is_whole_norm ? kSides : 0);
}

MOHS_HOST_DEVICE constexpr int trial_bits(int phase) {
  return phase < kSides ? kCofactorTrialBits : kTrialBits;
}

/// For a composite of each size, the count of attempts after which its pair is given up.
struct Limits {
  /// The number cannot but be smooth, so it need not be split unless its pair is a relation.
  static constexpr std::uint16_t kPutOff = UINT16_MAX;

  std::uint16_t by_bits[kMostBits + 1];
};

}  // namespace mohs::cofactor
