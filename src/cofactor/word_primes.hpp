#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <span>
#include <vector>

// The host's exact check of a factorization. It shares no primality test with the processors.

namespace mohs::cofactor {

/// Exact: a table below 2^24, and above it Miller and Rabin's test to bases known to suffice.
bool is_prime(std::uint64_t n);

/// Divides the primes below 2^kTrialBits out of a positive n, and appends them, with repeats.
void remove_small_primes(mpz_class& n, std::vector<std::uint64_t>& primes);

/// Sets `primes` to those of a positive n, in rising order and with repeats. `larger` must hold all
/// from 2^kTrialBits on, and nothing but primes of n; or else this throws Fault. It spoils n.
void complete_factorization(mpz_class& n, std::span<const std::uint64_t> larger,
                            std::vector<std::uint64_t>& primes);

}  // namespace mohs::cofactor
