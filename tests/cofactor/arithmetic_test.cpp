// The 32-bit instances run the very sequences that the kernels do.

#include <gtest/gtest.h>

#include "mohs/core/errors.hpp"
#include "src/cofactor/arithmetic/loose_montgomery.hpp"
#include "src/cofactor/arithmetic/perfect_power.hpp"
#include "src/cofactor/arithmetic/primality.hpp"
#include "src/cofactor/pipeline/open_pair.hpp"
#include "src/cofactor/pipeline/tables.hpp"
#include "src/cofactor/smooth_numbers.hpp"
#include "src/cofactor/word_primes.hpp"
#include "tests/cofactor/conversions.hpp"
#include "tests/support/factoring.hpp"

namespace mohs::cofactor {
namespace {

using test::Numbers;
using test::power_of_two;
using test::value_of;
using test::wide_of;

/// Odd moduli of up to `bits` bits: the extremes, those at the edge of the top word, and others.
std::vector<mpz_class> moduli(int bits, Numbers& numbers) {
  std::vector<mpz_class> all{power_of_two(bits) - 1, power_of_two(bits - 1) + 1, 3,
                             power_of_two(bits - 32) - 1, power_of_two(bits - 32) + 1};
  for (int i = 0; i < 20; ++i) all.push_back(numbers.odd(bits - i % 2 * numbers.between(0, 40)));
  return all;
}

std::vector<mpz_class> values_below(const mpz_class& bound, Numbers& numbers) {
  return {0, 1, bound - 1, bound - 2, bound / 2, numbers.below(bound), numbers.below(bound)};
}

template <class Word, int N>
void check_ring() {
  using Number = Natural<Word, N>;
  Numbers numbers(N);
  const mpz_class range = power_of_two(N * Number::kWordBits);
  for (const mpz_class& n : moduli(N * Number::kWordBits, numbers)) {
    SCOPED_TRACE(n.get_str(16));
    const Montgomery<Word, N> ring(Number::of(wide_of(n)));
    ASSERT_EQ(value_of(ring.one()), range % n);
    for (const mpz_class& a : values_below(n, numbers)) {
      const Number x = Number::of(wide_of(a));
      ASSERT_EQ(value_of(gcd_with_odd(x, ring.modulus())), gcd(a, n));
      for (const mpz_class& b : values_below(n, numbers)) {
        const Number y = Number::of(wide_of(b));
        ASSERT_EQ(value_of(ring.add(x, y)), (a + b) % n);
        ASSERT_EQ(value_of(ring.subtract(x, y)), (a + n - b) % n);
        const mpz_class product = value_of(ring.multiply(x, y));
        ASSERT_TRUE(product < n && (product * range - a * b) % n == 0);
      }
    }
  }
}

TEST(Montgomery, AgreesWithGmpAtEverySize) {
  test::for_sizes<2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12>(
      [](auto n) { check_ring<std::uint32_t, n>(); });
  test::for_sizes<1, 2, 3, 4, 5, 6>([](auto n) { check_ring<std::uint64_t, n>(); });
}

template <int N>
void check_loose_ring() {
  using Number = Natural<std::uint32_t, N>;
  Numbers numbers(N);
  for (const mpz_class& n : moduli(32 * N - kSpareBits, numbers)) {
    const LooseMontgomery<std::uint32_t, N> ring(Number::of(wide_of(n)));
    for (const int eighths : {16, 32, 38, 48}) {
      for (const mpz_class& a : values_below(n * eighths / 8, numbers)) {
        for (const mpz_class& b : values_below(n * 128 / eighths, numbers)) {
          const mpz_class product =
              value_of(ring.multiply(Number::of(wide_of(a)), Number::of(wide_of(b))));
          ASSERT_TRUE(product < 2 * n && (product * power_of_two(32 * N) - a * b) % n == 0)
              << a << " times " << b << " modulo " << n;
        }
      }
    }
  }
}

TEST(LooseMontgomery, KeepsProductsBelowTwiceTheModulus) {
  test::for_sizes<2, 3, 4, 5>([](auto n) { check_loose_ring<n>(); });
}

TEST(Wide, DividesJustWhenGmpDoes) {
  Numbers numbers(1);
  for (int i = 0; i < 20000; ++i) {
    const mpz_class divisor = numbers.odd(numbers.between(1, 200));
    mpz_class n = divisor * (1 + numbers.below(power_of_two(numbers.between(1, 300))));
    // Near misses differ only in their high limbs, which is all that this division looks at last.
    if (i % 2 == 0) n += power_of_two(numbers.between(0, test::bits_of(n)));
    Wide quotient = wide_of(n);
    const bool divides = n % divisor == 0;
    ASSERT_EQ(quotient.divide_exactly(wide_of(divisor)), divides) << n << " / " << divisor;
    ASSERT_TRUE(!divides || value_of(quotient) == n / divisor);
    if (divisor.fits_uint_p()) {
      const auto word = static_cast<std::uint32_t>(divisor.get_ui());
      ASSERT_EQ(gcd(mpz_class(wide_of(n).residue(word, inverse_of(word))), divisor),
                gcd(n, divisor));
    }
    Wide shifted = wide_of(divisor << (i % 100));
    ASSERT_EQ(shifted.make_odd(), i % 100);
    ASSERT_EQ(value_of(shifted), divisor);
  }
}

TEST(Norm, AgreesWithGmpUpToItsLimit) {
  Numbers numbers(2);
  const Plan plan(smoothness_goal(20, 0.5, 0));
  int evaluated = 0;
  for (int i = 0; i < 3000; ++i) {
    Polynomial f(numbers.between(2, kMaxDegree + 1));
    const int most_bits = numbers.between(1, 560);
    for (mpz_class& coefficient : f) {
      coefficient = numbers.odd(numbers.between(1, most_bits)) * numbers.between(-1, 1);
    }
    const auto word = [&] { return numbers.below(power_of_two(numbers.between(0, 64))).get_ui(); };
    const Pair pair{i % 50 == 0 ? INT64_MIN : static_cast<std::int64_t>(i % 2 ? word() : -word()),
                    word() | 1, 0, 0, 0};
    const PolynomialPair polynomials{1, {f, f}};
    const mpz_class expected = norm(f, pair.a, pair.b);
    Wide value{};
    if (evaluate_norm(make_tables(plan, &polynomials).sides[0], pair, value)) {
      ASSERT_EQ(value_of(value), expected);
      ++evaluated;
    } else if (pair.a != 0) {
      ASSERT_GT(test::bits_of(expected), kWideBits);
    }
  }
  EXPECT_GT(evaluated, 1500);
}

template <class Word, int N>
bool passes(const mpz_class& n) {
  return is_probable_prime(Natural<Word, N>::of(wide_of(n)));
}

TEST(Primality, AgreesWithGmp) {
  Numbers numbers(3);
  for (const mpz_class& start :
       std::vector<mpz_class>{4097, power_of_two(24) - 4001, 4759119141, power_of_two(32) - 4001,
                              power_of_two(64) - 8001, numbers.odd(95), power_of_two(127) - 4001}) {
    for (mpz_class n = start; n < start + 8000; n += 2) {
      const bool expected = mpz_probab_prime_p(n.get_mpz_t(), 25) != 0;
      ASSERT_EQ((passes<std::uint32_t, 4>(n)), expected) << n;
      ASSERT_EQ((passes<std::uint64_t, 2>(n)), expected) << n;
      if (!n.fits_ulong_p()) continue;
      ASSERT_EQ((passes<std::uint32_t, 2>(n)), expected) << n;
      ASSERT_EQ(is_prime(n.get_ui()), expected) << n;
    }
  }
  EXPECT_TRUE((passes<std::uint32_t, 12>(numbers.prime(384))));
}

TEST(Primality, SeesThroughPseudoprimes) {
  // To base 2, the first two being squares; to several bases; and to the Lucas test alone.
  for (const char* digits :
       {"1194649", "12327121", "3215031751", "4759123141", "3825123056546413051",
        "318665857834031151167461", "3317044064679887385961981", "5777", "10877", "27971"}) {
    const mpz_class n(digits);
    EXPECT_FALSE((passes<std::uint32_t, 3>(n))) << n;
    EXPECT_FALSE(n.fits_ulong_p() && is_prime(n.get_ui())) << n;
  }
}

TEST(PerfectRoot, FindsPowersAndNothingElse) {
  Numbers numbers(4);
  for (int i = 0; i < 3000; ++i) {
    const mpz_class prime = numbers.prime(numbers.between(7, kMostRootBits));
    const int exponent = numbers.between(2, kMostBits / test::bits_of(prime));
    mpz_class power;
    mpz_pow_ui(power.get_mpz_t(), prime.get_mpz_t(), exponent);
    const std::uint64_t root = perfect_root(wide_of(power), 7);
    ASSERT_TRUE(root > 1 && root < power && power % root == 0) << prime << '^' << exponent;
    ASSERT_EQ(perfect_root(wide_of(power + power_of_two(64)), 7), 0U);
  }
}

TEST(CompleteFactorization, ProvesTheListOrFaults) {
  const auto complete = [](mpz_class n, const std::vector<std::uint64_t>& larger) {
    std::vector<std::uint64_t> primes;
    complete_factorization(n, larger, primes);
    return primes;
  };
  const mpz_class n = mpz_class(12) * 4093 * 4099 * 4099 * 2147483647;
  EXPECT_EQ(complete(n, {4099, 4099, 2147483647}),
            (std::vector<std::uint64_t>{2, 2, 3, 4093, 4099, 4099, 2147483647}));
  EXPECT_THROW(complete(n, {2147483647}), Fault);
  EXPECT_THROW(complete(n, {4099 * 4099, 2147483647}), Fault);
  EXPECT_THROW(complete(n, {4099, 4111, 2147483647}), Fault);
}

}  // namespace
}  // namespace mohs::cofactor
