#pragma once

#include <cstdint>

#include "src/cofactor/arithmetic/wide.hpp"
#include "src/cofactor/pipeline/size_class.hpp"

// What a processor, CPU or GPU, holds of a batch. It is all plain data.

namespace mohs::cofactor {

struct Pair {
  std::int64_t a;
  std::uint64_t b;
  std::uint64_t q;  ///< 0 without a header.
  std::uint32_t q_side;
  std::uint32_t has_wide_cofactor;  ///< Too wide for the batch's array.
};

enum class Fate : std::uint8_t {
  kAlive,  ///< In the end: all its primes are found.
  kDropped,
  kForHost,  ///< It has a number that is too wide, or that does not divide its norm.
};

/// A divisor of a norm that is still to be factored.
struct Piece {
  static constexpr std::uint32_t kFactored = kPhases;

  Wide value;
  std::uint32_t owner;  ///< kSides times the pair's index, plus the side.
  std::uint32_t phase;  ///< That which deals with it.
};

/// A prime of a norm. Those below 2^kTrialBits may go unreported, and others be reported twice.
struct Find {
  std::uint64_t prime;
  std::uint32_t owner;
};

/// Two primes, which one pass over a number tests.
struct TrialPair {
  std::uint32_t product;
  std::uint32_t inverse;  ///< Of the product, modulo 2^32.
  /// A word is a multiple of a prime just if its product with the inverse is at most `most`.
  struct {
    std::uint32_t prime;
    std::uint32_t inverse;
    std::uint32_t most;
  } members[2];
};

/// For the odd primes below 2^kTrialBits, with 3 twice. No pair straddles 2^kCofactorTrialBits.
constexpr int kTrialPairs = 282;

/// What stays the same for a whole job.
struct Tables {
  struct Side {
    int lpb;
    int mfb;
    int degree;
    /// In two's complement, cut off at the width of a Wide.
    std::uint32_t coefficients[kMaxDegree + 1][kWideLimbs];
    int coefficient_bits[kMaxDegree + 1];
  };

  /// Without, a pair's first cofactor is a number to factor, and the rest is unused.
  bool has_polynomials;
  Side sides[kSides];
  Limits limits[kPhases];
  TrialPair trial_pairs[kTrialPairs];
};

/// Indices of pieces, in one list for each size class, so that a warp works on one size.
struct SizeLists {
  std::uint32_t* entries;
  std::uint32_t capacity;  ///< Of each list.

  MOHS_HOST_DEVICE std::uint32_t* of(int size_class) const {
    return entries + std::size_t{capacity} * size_class;
  }
};

struct Counters {
  struct Round {
    std::uint32_t fresh[kSizeClasses];
    std::uint32_t next[kSizeClasses];
  };

  Round round;  ///< The lengths of the lists. They start each round at 0.
  std::uint32_t pieces;
  std::uint32_t finds;
};

/// Passed by value to every step. Its owner sees to it that there is room for all they may add.
struct Workspace {
  const Tables* tables;
  const std::uint32_t* code;
  const Pair* pairs;
  const std::uint32_t* cofactors;  ///< `cofactor_limbs` for each side of each pair; 0 for none.
  int cofactor_limbs;
  Fate* fates;
  Piece* pieces;
  Find* finds;
  Counters* counters;
  SizeLists current;  ///< Composites that get this round's attempt.
  SizeLists fresh;    ///< New pieces, which may be prime.
  SizeLists next;     ///< Composites for the next round.
  std::uint32_t phase;
  std::uint32_t tried;  ///< The attempts of this phase, this round's included.
};

}  // namespace mohs::cofactor
