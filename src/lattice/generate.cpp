#include "src/lattice/generate.hpp"

#include <fmt/format.h>

#include <random>
#include <string_view>
#include <vector>

#include "mohs/core/errors.hpp"
#include "src/core/bits_of.hpp"

namespace mohs::lattice {
namespace {

/// The C++ standard fixes the output of mt19937_64, but not that of its distributions, and GMP does
/// not promise to keep its generators. So everything here is built from raw words.
class RandomIntegers {
 public:
  explicit RandomIntegers(std::uint64_t seed) : engine_(seed) {}

  /// Uniform below 2^bits. The first word drawn is the least significant.
  mpz_class of_bits(int bits) {
    std::vector<std::uint64_t> words((bits + 63) / 64);
    for (std::uint64_t& word : words) word = engine_();
    mpz_class value;
    mpz_import(value.get_mpz_t(), words.size(), /*order=*/-1, sizeof(std::uint64_t), /*endian=*/0,
               /*nails=*/0, words.data());
    mpz_fdiv_r_2exp(value.get_mpz_t(), value.get_mpz_t(), bits);
    return value;
  }

  /// Uniform by rejection, in at most two draws on average.
  mpz_class below(const mpz_class& bound) {
    while (true) {
      mpz_class value = of_bits(bits_of(bound));
      if (value < bound) return value;
    }
  }

  /// An odd prime of exactly `bits` bits.
  mpz_class prime(int bits) {
    constexpr int kPrimalityRounds = 30;
    while (true) {
      mpz_class candidate = of_bits(bits);
      mpz_setbit(candidate.get_mpz_t(), bits - 1);
      mpz_setbit(candidate.get_mpz_t(), 0);
      if (mpz_probab_prime_p(candidate.get_mpz_t(), kPrimalityRounds) != 0) return candidate;
    }
  }

 private:
  std::mt19937_64 engine_;
};

void require_range(std::string_view what, int value, int lowest, int highest) {
  if (value < lowest || value > highest) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", what, lowest, highest, value));
  }
}

}  // namespace

Basis challenge_basis(int dimension, int bits, std::uint64_t seed) {
  require_range("the dimension", dimension, 1, kMaxGeneratedDimension);
  require_range("the number of bits", bits, 2, kMaxChallengeBits);
  RandomIntegers random(seed);
  const mpz_class prime = random.prime(bits);
  Basis basis(dimension, Vector(dimension));
  basis[0][0] = prime;
  for (int i = 1; i < dimension; ++i) {
    basis[i][0] = random.below(prime);
    basis[i][i] = 1;
  }
  return basis;
}

Basis qary_basis(int dimension, int equations, const mpz_class& modulus, std::uint64_t seed) {
  require_range("the dimension", dimension, 1, kMaxGeneratedDimension);
  require_range("the number of equations", equations, 1, dimension);
  if (modulus < 2 || bits_of(modulus) > kMaxModulusBits) {
    throw InputError(fmt::format("the modulus must be at least 2 and below 2^{}", kMaxModulusBits));
  }
  RandomIntegers random(seed);
  const int free_rows = dimension - equations;
  Basis basis(dimension, Vector(dimension));
  for (int i = 0; i < free_rows; ++i) {
    basis[i][i] = 1;
    for (int j = free_rows; j < dimension; ++j) basis[i][j] = random.below(modulus);
  }
  for (int i = free_rows; i < dimension; ++i) basis[i][i] = modulus;
  return basis;
}

Basis knapsack_basis(int dimension, int bits, std::uint64_t seed) {
  require_range("the dimension", dimension, 1, kMaxGeneratedDimension);
  require_range("the number of bits", bits, 1, kMaxKnapsackBits);
  RandomIntegers random(seed);
  Basis basis(dimension, Vector(dimension + 1));
  for (int i = 0; i < dimension; ++i) {
    basis[i][0] = random.of_bits(bits);
    basis[i][i + 1] = 1;
  }
  return basis;
}

}  // namespace mohs::lattice
