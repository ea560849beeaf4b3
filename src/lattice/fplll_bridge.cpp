#include "src/lattice/fplll_bridge.hpp"

#include <fplll.h>

#include <algorithm>
#include <mutex>
#include <numeric>

namespace mohs::lattice {
namespace {

using Matrix = fplll::ZZ_mat<mpz_t>;

/// fplll keeps its precision and its random state in globals.
std::mutex fplll_mutex;

Matrix to_fplll(const Basis& basis) {
  Matrix matrix(static_cast<int>(basis.size()), static_cast<int>(basis.front().size()));
  for (int i = 0; i < matrix.get_rows(); ++i) {
    for (int j = 0; j < matrix.get_cols(); ++j) {
      mpz_set(matrix[i][j].get_data(), basis[i][j].get_mpz_t());
    }
  }
  return matrix;
}

Basis from_fplll(const Matrix& matrix) {
  Basis basis(matrix.get_rows());
  for (int i = 0; i < matrix.get_rows(); ++i) {
    for (int j = 0; j < matrix.get_cols(); ++j) basis[i].emplace_back(matrix(i, j).get_data());
  }
  return basis;
}

template <class Reduce>
std::optional<Reduction> attempt(const Basis& basis, Reduce reduce) {
  const std::scoped_lock lock(fplll_mutex);
  Matrix matrix = to_fplll(basis);
  Matrix transform;
  transform.gen_identity(matrix.get_rows());
  try {
    const int status = reduce(matrix, transform);
    if (status != fplll::RED_SUCCESS && status != fplll::RED_BKZ_LOOPS_LIMIT) return std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // How its BKZ reports too little precision.
  }
  return Reduction{from_fplll(matrix), from_fplll(transform)};
}

std::vector<fplll::Strategy> linear_strategies(int largest_block) {
  constexpr int kLargestUnpruned = 20;
  constexpr int kLargestUnprepared = 36;
  std::vector<fplll::Strategy> strategies;
  for (int block = 0; block <= largest_block; ++block) {
    fplll::Strategy& strategy = strategies.emplace_back(fplll::Strategy::EmptyStrategy(block));
    if (block <= kLargestUnpruned) continue;
    const int flat_levels = std::max(8, block / 5);
    strategy.pruning_parameters = {
        fplll::PruningParams::LinearPruningParams(block, block - flat_levels)};
    if (block > kLargestUnprepared) strategy.preprocessing_block_sizes = {kLargestUnpruned};
  }
  return strategies;
}

}  // namespace

std::optional<Reduction> fplll_lll(const Basis& generators) {
  return attempt(generators, [](Matrix& matrix, Matrix& transform) {
    return fplll::lll_reduction(matrix, transform);
  });
}

std::optional<Reduction> fplll_bkz(const Basis& basis, int block_size, int tours) {
  std::vector<fplll::Strategy> strategies = linear_strategies(block_size);
  const fplll::BKZParam parameters(block_size, strategies, fplll::LLL_DEF_DELTA,
                                   fplll::BKZ_MAX_LOOPS | fplll::BKZ_GH_BND | fplll::BKZ_NO_LLL,
                                   tours);
  const auto in = [&](fplll::FloatType type, int bits) {
    return attempt(basis, [&](Matrix& matrix, Matrix& transform) {
      return fplll::bkz_reduction(&matrix, &transform, parameters, type, bits);
    });
  };
  std::optional<Reduction> result = in(fplll::FT_DOUBLE, 0);
  return result ? result : in(fplll::FT_MPFR, 64 + static_cast<int>(basis.size()));
}

std::uint64_t fplll_nodes(const Basis& basis, double radius_sq) {
  using Integer = fplll::Z_NR<mpz_t>;
  using Real = fplll::FP_NR<double>;
  const std::scoped_lock lock(fplll_mutex);
  Matrix matrix = to_fplll(basis);
  Matrix unused;
  fplll::MatGSO<Integer, Real> gram_schmidt(matrix, unused, unused, fplll::GSO_DEFAULT);
  gram_schmidt.update_gso();

  // The evaluator shrinks the radius only once it holds this many vectors.
  fplll::FastEvaluator<Real> evaluator(SIZE_MAX - 1);
  fplll::Enumeration<Integer, Real> enumeration(gram_schmidt, evaluator);
  Real radius = radius_sq;
  enumeration.enumerate(0, matrix.get_rows(), radius, 0);
  const auto levels = enumeration.get_nodes_array();  // get_nodes() adds in an int.
  return std::accumulate(levels.begin(), levels.end(), std::uint64_t{0});
}

}  // namespace mohs::lattice
