#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <string>
#include <vector>

#include "src/cofactor/polynomial.hpp"

// An oracle for cofactorization that shares no code with it.

namespace mohs::test {

using Primes = std::vector<mpz_class>;

/// Seeded numbers.
class Numbers {
 public:
  explicit Numbers(std::uint64_t seed) { random_.seed(seed); }

  mpz_class below(const mpz_class& bound) { return random_.get_z_range(bound); }
  int between(int least, int most) {
    return least + static_cast<int>(below(most - least + 1).get_si());
  }
  /// Odd, and of exactly that many bits.
  mpz_class odd(int bits);
  mpz_class prime(int bits);
  /// Primes of up to `prime_bits` bits, most of them nearly that large, whose product has `bits`.
  Primes primes_making(int bits, int prime_bits);

 private:
  gmp_randclass random_{gmp_randinit_default};
};

int bits_of(const mpz_class& n);
mpz_class product_of(const Primes& primes);

/// In rising order and with repeats, by Pollard's rho.
Primes factor_by_rho(mpz_class n);

std::string relation_line(std::int64_t a, std::uint64_t b, Primes side0, Primes side1);

/// The relations among survivors that have cofactors, by the definition.
std::string true_relations(const cofactor::PolynomialPair& polynomials,
                           const cofactor::Bounds& bounds, const std::string& survivors);

std::vector<std::string> lines_of(const std::string& text);

}  // namespace mohs::test
