#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mohs/core/resources.hpp"

namespace mohs::cofactor {

/// A number's primes, in rising order and with repeats; empty if it was not found to be smooth.
using Factorization = std::optional<std::vector<std::uint64_t>>;

struct FactorOptions {
  /// The share of the smooth numbers that must be found. At 1, a miss has a chance below one in a
  /// million. Time goes mostly to the other numbers, and grows with -log(1 - yield).
  double yield = 1;
  std::uint64_t seed = 0;  ///< Chooses the curves.
  Resources resources = {};
};

/// Factors those of the positive `numbers` whose primes are all below 2^bits, where bits is 1
/// to 62. Every factorization is proved. It is fast up to 384 bits and for large batches, and runs
/// on this process's GPU or cores. Throws InputError and Fault (mohs/core/errors.hpp).
std::vector<Factorization> factor_smooth(std::span<const mpz_class> numbers, int bits,
                                         const FactorOptions& options = {});

}  // namespace mohs::cofactor
