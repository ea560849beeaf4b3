#include <cmath>

#include "mohs/cofactor/factor.hpp"
#include "tests/cofactor/backends.hpp"
#include "tests/support/factoring.hpp"
#include "tests/support/input_error.hpp"

namespace mohs::cofactor {
namespace {

using test::Numbers;
using test::Primes;

class FactorSmooth : public test::OnEachBackend {
 protected:
  static std::vector<Factorization> factor(const std::vector<mpz_class>& numbers, int bits,
                                           double yield = 1) {
    return factor_smooth(numbers, bits, {.yield = yield, .resources = {GetParam()}});
  }

  /// Each product must come back as its primes if they are small enough, and as nothing if not.
  static void expect_factored(const std::vector<Primes>& cases, int bits) {
    std::vector<mpz_class> numbers(cases.size());
    std::ranges::transform(cases, numbers.begin(), test::product_of);
    const std::vector<Factorization> results = factor(numbers, bits);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      Factorization expected{std::in_place};
      for (const mpz_class& prime : cases[i]) expected->push_back(prime.get_ui());
      std::ranges::sort(*expected);
      if (!cases[i].empty() && test::bits_of(std::ranges::max(cases[i])) > bits) expected.reset();
      ASSERT_EQ(results[i], expected) << numbers[i] << ", up to " << bits << " bits";
    }
  }
};

TEST_P(FactorSmooth, FactorsNumbersOfEverySizeAndWiderOnes) {
  Numbers numbers(1);
  std::vector<Primes> cases{{}, {2}, {3, 3}, Primes(600, 2), Primes(40, 4093)};
  for (int bits = 20; bits <= 600; bits += bits < 400 ? 1 : 28) {
    cases.push_back(numbers.primes_making(bits, 24));
    if (bits % 8 == 0) cases.back().back() = numbers.prime(25);
  }
  expect_factored(cases, 24);
}

TEST_P(FactorSmooth, SeparatesSmallPrimesAndRepeatedOnes) {
  Numbers numbers(2);
  std::vector<Primes> cases;
  for (int i = 0; i < 1500; ++i) {
    Primes& primes = cases.emplace_back();
    for (int count = numbers.between(1, 4); count > 0; --count) {
      const mpz_class prime = numbers.prime(numbers.between(12, i % 2 == 0 ? 15 : 31));
      primes.insert(primes.end(), i % 3 == 0 ? numbers.between(1, 3) : 1, prime);
    }
  }
  for (const int exponent : {4, 5, 6, 8, 11, 12}) cases.emplace_back(exponent, numbers.prime(30));
  expect_factored(cases, 30);
  expect_factored({Primes(4, numbers.prime(45)), Primes(8, numbers.prime(45))}, 45);
}

TEST_P(FactorSmooth, HoldsAtEveryBound) {
  Numbers numbers(3);
  for (const int bits : {1, 2, 5, 11, 12, 13, 16, 33, 40, 47, 62}) {
    const auto prime = [&](int size) { return size < 2 ? mpz_class(2) : numbers.prime(size); };
    expect_factored(
        {{}, {prime(bits), prime(bits)}, {prime(bits), prime(bits + 1)}, {prime(bits + 1)}}, bits);
  }
}

TEST_P(FactorSmooth, FindsTheShareAskedForAndTheSameOnesAsTheCpu) {
  Numbers numbers(4);
  std::vector<mpz_class> smooth;
  while (smooth.size() < 1500) {
    // Sizes of primes as they come in numbers that are smooth by chance.
    mpz_class n = 1;
    while (test::bits_of(n) < 70) n *= numbers.prime(numbers.between(13, 28));
    smooth.push_back(n);
  }
  std::size_t found_before = 0;
  for (const double yield : {0.3, 0.9, 0.99}) {
    const std::vector<Factorization> results = factor(smooth, 28, yield);
    const std::size_t found = std::ranges::count_if(results, &Factorization::has_value);
    const auto count = static_cast<double>(smooth.size());
    EXPECT_GE(found, yield * count - 3 * std::sqrt(count * yield * (1 - yield)));
    EXPECT_GT(found, std::exchange(found_before, found));
    EXPECT_EQ(results,
              factor_smooth(smooth, 28, {.yield = yield, .resources = {Backend::kCpu, 1}}));
  }
}

TEST_P(FactorSmooth, RefusesWhatIsPastItsLimits) {
  EXPECT_TRUE(test::refuses([] { factor({5, 0}, 30); }, "only positive", ""));
  EXPECT_TRUE(test::refuses([] { factor({5}, 63); }, "the primes' bound", "62"));
  EXPECT_TRUE(test::refuses([] { factor({5}, 30, 0); }, "the yield", ""));
  EXPECT_TRUE(factor({}, 30).empty());
}

INSTANTIATE_TEST_SUITE_P(, FactorSmooth, testing::Values(Backend::kCpu, Backend::kCuda),
                         test::backend_name);

}  // namespace
}  // namespace mohs::cofactor
