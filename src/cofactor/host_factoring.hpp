#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <vector>

#include "src/cofactor/plan/plan.hpp"

namespace mohs::cofactor {

/// A phase of the plan for one number of any size, in GMP's arithmetic. It is for what is too wide
/// for a processor.
///
/// Appends the primes of a positive n to `primes`; small ones may be left out and others repeated.
/// False if n has a prime of more than `most_bits` bits, or if the phase gives up.
bool factor_on_host(const Plan& plan, int phase, const mpz_class& n, int most_bits,
                    std::vector<std::uint64_t>& primes, std::uint64_t& attempts);

}  // namespace mohs::cofactor
