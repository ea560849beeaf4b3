#include <fmt/format.h>

#include <random>

#include "mohs/core/errors.hpp"
#include "src/cofactor/generate/generate.hpp"

namespace mohs::cofactor {
namespace {

/// The C++ standard fixes the output of mt19937_64, but not that of its distributions. The first
/// digit is never 9, so that rounding up to a prime, or to a multiple of one, adds no digit.
mpz_class random_number(int digits, std::mt19937_64& random) {
  mpz_class number = 1 + random() % 8;
  for (int i = 1; i < digits; ++i) number = 10 * number + random() % 10;
  return number;
}

mpz_class prime_after(mpz_class number) {
  mpz_nextprime(number.get_mpz_t(), number.get_mpz_t());
  return number;
}

}  // namespace

PolynomialPair generate_polynomials(int digits, int degree, std::uint64_t seed) {
  if (digits < kMinGeneratedDigits || digits > kMaxGeneratedDigits) {
    throw InputError(fmt::format("the number of digits must be from {} to {}, not {}",
                                 kMinGeneratedDigits, kMaxGeneratedDigits, digits));
  }
  if (degree < 1 || degree > kMaxDegree) {
    throw InputError(fmt::format("the degree must be from 1 to {}, not {}", kMaxDegree, degree));
  }
  std::mt19937_64 random(seed);
  const mpz_class factor = prime_after(random_number(digits / 2, random));
  PolynomialPair pair;
  pair.n = factor * prime_after(random_number(digits, random) / factor);

  // The least m in which n has degree + 1 digits. All but the top one are taken from -m/2 to m/2.
  mpz_class m;
  mpz_root(m.get_mpz_t(), pair.n.get_mpz_t(), degree + 1);
  ++m;
  pair.sides[0] = {-m, 1};
  mpz_class rest = pair.n;
  for (int i = 0; i < degree; ++i) {
    const mpz_class quotient = (rest + m / 2) / m;
    pair.sides[1].emplace_back(rest - quotient * m);
    rest = quotient;
  }
  pair.sides[1].push_back(rest);
  return pair;
}

}  // namespace mohs::cofactor
