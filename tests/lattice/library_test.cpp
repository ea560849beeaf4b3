// The public interface, as a user's program sees it.

#include <gtest/gtest.h>

#include "mohs/core/errors.hpp"
#include "mohs/lattice/svp.hpp"
#include "tests/support/lattices.hpp"
#include "tests/support/oracle.hpp"

namespace mohs::lattice {
namespace {

TEST(Library, FindsTheGreatestOfTheShortestVectors) {
  EXPECT_EQ(shortest_vector({{-5, 1}, {6, -1}}), (Vector{1, 0}));
  EXPECT_EQ(shortest_vector({{6}, {10}, {15}}), Vector{1});
  EXPECT_EQ(shortest_vector({{0, 0}}), std::nullopt);
  EXPECT_EQ(shortest_vector({}), std::nullopt);
  EXPECT_THROW(shortest_vector({{1, 2}, {3}}), InputError);
}

TEST(Library, CountsVectors) {
  EXPECT_EQ(count_vectors(test::leech(), 47), 98280);
  EXPECT_EQ(count_vectors(test::leech(), 31, {.backend = Backend::kCpu, .threads = 3}), 0);
  EXPECT_EQ(count_vectors(test::cubic(2), -1), 0);
  // Gauss's circle problem: 3141549 points lie within radius 1000.
  EXPECT_EQ(count_vectors(test::cubic(2), 1'000'000), (3141549 - 1) / 2);
}

TEST(Library, SolvesRank256) {
  std::mt19937_64 random(1);
  EXPECT_EQ(count_vectors(test::scrambled(test::checkerboard(256), 200, random), 2), 256 * 255);
}

TEST(Library, SolvesEntriesOfThousandsOfBits) {
  Basis basis = test::reduced_challenge(42, 4);
  const Vector shortest = shortest_vector(basis).value();
  const mpz_class scale = (mpz_class(1) << 2000) + 1;
  for (Vector& row : basis) {
    for (mpz_class& entry : row) entry *= scale;
  }
  EXPECT_EQ(test::norm_sq_of(shortest_vector(basis).value()),
            test::norm_sq_of(shortest) * scale * scale);
}

}  // namespace
}  // namespace mohs::lattice
