#include "tests/support/lattices.hpp"

#include <algorithm>
#include <cmath>

#include "src/lattice/generate.hpp"
#include "src/lattice/gram_schmidt.hpp"
#include "src/lattice/reduce.hpp"

namespace mohs::test {
namespace {

long between(long least, long most, std::mt19937_64& random) {
  return least + static_cast<long>(random() % (most - least + 1));
}

}  // namespace

Basis cubic(int n) {
  Basis basis(n, Vector(n));
  for (int i = 0; i < n; ++i) basis[i][i] = 1;
  return basis;
}

Basis checkerboard(int n) {
  Basis basis = cubic(n);
  basis[0][1] = 1;
  for (int i = 1; i < n; ++i) basis[i][i - 1] = -1;
  return basis;
}

Basis leech() {
  // Twice the extended Golay code, four times D_24, and (-3, 1, ..., 1).
  Basis generators = checkerboard(24);
  for (Vector& row : generators) {
    for (mpz_class& entry : row) entry *= 4;
  }
  for (int shift = 0; shift < 12; ++shift) {
    Vector& word = generators.emplace_back(24);
    for (const int power : {0, 2, 4, 5, 6, 10, 11}) word[shift + power] = 2;
    word[23] = 2;
  }
  generators.emplace_back(24, 1).front() = -3;
  return generators;
}

Basis random_matrix(int rows, int columns, int bound, std::mt19937_64& random) {
  Basis matrix(rows, Vector(columns));
  for (Vector& row : matrix) {
    for (mpz_class& entry : row) entry = between(-bound, bound, random);
  }
  return matrix;
}

Basis scrambled(Basis basis, int operations, std::mt19937_64& random) {
  for (int i = 0; i < operations; ++i) {
    Vector& target = basis[random() % basis.size()];
    const Vector& source = basis[random() % basis.size()];
    const long factor = &target == &source ? 0 : between(-2, 2, random);
    for (std::size_t j = 0; j < target.size(); ++j) target[j] += factor * source[j];
  }
  return basis;
}

Basis ill_conditioned(int n, std::mt19937_64& random) {
  constexpr long kDiagonal = 1'000'003;
  Basis basis(n, Vector(n));
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < i; ++j) basis[i][j] = -kDiagonal / 2 + between(0, kDiagonal / 50, random);
    basis[i][i] = kDiagonal;
  }
  return basis;
}

Basis reduced_challenge(int n, std::uint64_t seed) {
  const Basis basis = lattice::lll_reduced(lattice::challenge_basis(n, 10 * n, seed));
  return lattice::bkz_reduced(basis, std::min(n, 16), 4).value();
}

mpz_class heuristic_radius_sq(const Basis& basis, double factor) {
  return {factor * factor * std::exp(lattice::GramSchmidt::of(basis)->log_gaussian_heuristic_sq())};
}

}  // namespace mohs::test
