#pragma once

#include <array>
#include <cstdint>

namespace mohs::cofactor {

constexpr int kSides = 2;
constexpr int kMaxDegree = 8;
constexpr int kMaxLpb = 62;
constexpr int kMaxMfb = 4096;

/// Under the names that CADO-NFS gives them.
struct SideBounds {
  std::uint64_t lim = 0;  ///< The sieve took out the primes up to this. At most 2^lpb.
  int lpb = 0;            ///< Every prime of a relation, q apart, is below 2^lpb.
  int mfb = 0;            ///< The most bits that a cofactor may have.
};

using Bounds = std::array<SideBounds, kSides>;

}  // namespace mohs::cofactor
