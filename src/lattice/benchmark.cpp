#include "src/lattice/benchmark.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/core/time.hpp"
#include "src/lattice/estimate.hpp"
#include "src/lattice/fplll_bridge.hpp"
#include "src/lattice/generate.hpp"
#include "src/lattice/reduce.hpp"
#include "src/lattice/simd_search.hpp"

namespace mohs::lattice {
namespace {

class FixedRadius final : public SearchClient {
 public:
  double radius() override { return 1; }
  void candidate(std::span<const std::int64_t> /*path*/) override {}
  double overrun() override { return -1; }
};

GramSchmidt independent(const Basis& basis) {
  std::optional<GramSchmidt> data = GramSchmidt::of(basis);
  if (!data) throw InputError("a benchmark needs independent rows");
  return std::move(*data);
}

}  // namespace

Basis benchmark_basis(int rank) {
  constexpr int kBlock = 20;
  constexpr int kTours = 100;  // It converges sooner.
  const Basis basis = lll_reduced(challenge_basis(rank, 10 * rank, 0));
  return bkz_reduced(basis, std::min(kBlock, rank), kTours).value_or(basis);
}

mpz_class benchmark_radius_sq(const Basis& basis) {
  const double bits = independent(basis).log_gaussian_heuristic_sq() / std::numbers::ln2;
  const int shift = std::max(0, static_cast<int>(bits) - 60);
  return mpz_class(1.05 * 1.05 * std::exp2(bits - shift)) << shift;
}

CoreComparison compare_on_one_core(const Basis& basis, mpz_class radius_sq) {
  constexpr double kNodes = 2e8;
  constexpr int kFplllRank = 255;
  constexpr double kFplllWeight = 0x1p500;
  const GramSchmidt data = independent(basis);
  radius_sq = std::max<mpz_class>(radius_sq, 1);
  const Estimator estimator(search_space(data, radius_sq, Precision::kWide).wide);
  int percent = 100;
  while (percent > 1 && estimator.total(percent / 100.0) > kNodes) --percent;
  radius_sq = (radius_sq * percent + 99) / 100;

  CoreComparison comparison;
  const SearchSpace space = search_space(data, radius_sq);
  FixedRadius client;
  const Stopwatch ours;
  const SearchOutcome outcome = make_simd_searcher()->search(space, half_tree(data.rank()), client);
  comparison.mohs = {radius_sq, outcome.nodes, ours.seconds()};

  bool fits = data.rank() <= kFplllRank && radius_sq < kFplllWeight;
  for (int row = 0; row < data.rank(); ++row) fits &= data.norm_sq_over(row, 1) < kFplllWeight;
  if (fits) {
    const Stopwatch theirs;
    const std::uint64_t nodes = fplll_nodes(data.basis(), radius_sq.get_d());
    comparison.fplll = {radius_sq, nodes, theirs.seconds()};
  }
  return comparison;
}

}  // namespace mohs::lattice
