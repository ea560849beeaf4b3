#include "src/lattice/generate.hpp"

#include <gtest/gtest.h>

#include "tests/support/input_error.hpp"

namespace mohs::lattice {
namespace {

using test::refuses;

TEST(Generate, ChallengeBasisHasGoldsteinMayerShape) {
  for (const int bits : {2, 3, 63, 64, 65, 400}) {
    const Basis basis = challenge_basis(12, bits, 7);
    ASSERT_EQ(basis.size(), 12U);
    const mpz_class& prime = basis[0][0];
    EXPECT_EQ(prime >> (bits - 1), 1);
    EXPECT_NE(mpz_probab_prime_p(prime.get_mpz_t(), 30), 0);
    for (int i = 0; i < 12; ++i) {
      Vector expected(12);
      expected[i] = 1;
      expected[0] = i == 0 ? prime : abs(basis[i][0]) % prime;
      EXPECT_EQ(basis[i], expected);
    }
  }
}

TEST(Generate, QaryBasisIsTriangularWithTheModulusOnceForEachEquation) {
  for (const int equations : {1, 4, 9}) {
    const Basis basis = qary_basis(9, equations, 257, 7);
    ASSERT_EQ(basis.size(), 9U);
    const int free_rows = 9 - equations;
    for (int i = 0; i < 9; ++i) {
      Vector expected(9);
      expected[i] = i < free_rows ? 1 : 257;
      for (int j = free_rows; i < free_rows && j < 9; ++j) expected[j] = abs(basis[i][j]) % 257;
      EXPECT_EQ(basis[i], expected);
    }
  }
}

TEST(Generate, KnapsackBasisIsWeightsBesideTheIdentity) {
  const Basis basis = knapsack_basis(20, 70, 7);
  ASSERT_EQ(basis.size(), 20U);
  mpz_class bits_seen;
  for (int i = 0; i < 20; ++i) {
    Vector expected(21);
    expected[0] = basis[i][0];
    expected[i + 1] = 1;
    EXPECT_EQ(basis[i], expected);
    bits_seen |= basis[i][0];
  }
  EXPECT_EQ(bits_seen, (mpz_class(1) << 70) - 1);
}

TEST(Generate, UsesTheWordsThatTheStandardFixes) {
  // [rand.predef] gives the 10000th word for the seed 5489. Here it is the top of the last weight.
  EXPECT_EQ(knapsack_basis(100, 6400, 5489)[99][0] >> 6336, mpz_class("9981545732273789042"));
}

TEST(Generate, ASeedAlwaysNamesTheSameLattice) {
  EXPECT_EQ(challenge_basis(3, 30, 1),
            (Basis{{912937369, 0, 0}, {311654081, 1, 0}, {720832698, 0, 1}}));
  EXPECT_EQ(qary_basis(3, 2, 257, 1), (Basis{{1, 78, 142}, {0, 257, 0}, {0, 0, 257}}));
}

TEST(Generate, EveryBitOfTheSeedMatters) {
  for (int bit = 0; bit < 64; ++bit) {
    EXPECT_NE(knapsack_basis(2, 64, 0), knapsack_basis(2, 64, std::uint64_t{1} << bit));
  }
}

TEST(Generate, RefusesParametersOutOfRange) {
  for (const int dimension : {-1, 0, kMaxGeneratedDimension + 1}) {
    EXPECT_TRUE(refuses([&] { challenge_basis(dimension, 10, 0); }, "the dimension", "1 to 1024"));
    EXPECT_TRUE(refuses([&] { qary_basis(dimension, 1, 7, 0); }, "the dimension", "1 to 1024"));
    EXPECT_TRUE(refuses([&] { knapsack_basis(dimension, 10, 0); }, "the dimension", "1 to 1024"));
  }
  EXPECT_TRUE(refuses([] { challenge_basis(4, 1, 0); }, "the number of bits", "not 1"));
  EXPECT_TRUE(refuses([] { challenge_basis(4, 4097, 0); }, "the number of bits", "2 to 4096"));
  EXPECT_TRUE(refuses([] { knapsack_basis(4, 0, 0); }, "the number of bits", "1 to 100000"));
  EXPECT_TRUE(refuses([] { qary_basis(4, 5, 7, 0); }, "the number of equations", "1 to 4"));
  EXPECT_TRUE(refuses([] { qary_basis(4, 2, 1, 0); }, "the modulus", "at least 2"));
  EXPECT_TRUE(refuses([] { qary_basis(4, 2, mpz_class(1) << 2048, 0); }, "the modulus", "2^2048"));
}

}  // namespace
}  // namespace mohs::lattice
