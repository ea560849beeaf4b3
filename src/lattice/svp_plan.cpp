#include "src/lattice/svp_plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/core/time.hpp"
#include "src/lattice/estimate.hpp"
#include "src/lattice/reduce.hpp"

namespace mohs::lattice {
namespace {

using Stage = SvpState::Stage;

/// A tree this small is searched sooner than anything can be done about it.
constexpr double kSmallTree = 1e7;
constexpr int kFirstBlock = 12;
constexpr int kBlockStep = 4;
constexpr int kLargestBlock = 100;
constexpr int kToursPerStep = 2;
/// A step saves about this share of the search. It takes up to twice as long as the last one, and
/// four times once its blocks are large enough for their own enumeration to dominate.
constexpr double kSaving = 0.25;
constexpr int kLargeBlock = 44;
/// While the GPUs are starting, steps shorter than this cost nothing.
constexpr double kFreeStep = 0.1;

/// The data of `rows` if they are independent.
std::optional<GramSchmidt> independent(const Basis& rows) {
  if (!rows.empty() && rows.size() > rows.front().size()) return std::nullopt;
  return GramSchmidt::of(rows);
}

/// Sets the radius from the basis, and drops the rows that cannot matter within it.
void settle(GramSchmidt& basis, SvpState& state) {
  const SvpQuery& query = state.query;
  if (basis.rank() > 0 && query.shrinks()) {
    const mpz_class shortest = basis.shortest_row_norm_sq();
    state.radius_sq = std::min(shortest, query.radius_sq.value_or(shortest));
  } else {
    state.radius_sq = query.radius_sq.value_or(0);
  }
  basis.truncate(state.radius_sq);
  state.basis = basis.basis();
}

Estimator estimator_of(const GramSchmidt& basis, const mpz_class& unit) {
  std::vector<double> weight;
  for (int row = basis.rank() - 1; row >= 0; --row) {
    weight.push_back(std::clamp(basis.norm_sq_over(row, unit), 0x1p-900, 0x1p40));
  }
  return {weight, std::vector<double>(weight.size(), 1)};
}

double expected_nodes(const GramSchmidt& basis, const SvpState& state) {
  if (basis.rank() == 0) return 0;
  const Estimator estimator = estimator_of(basis, state.radius_sq);
  if (!state.query.shrinks()) return estimator.total(1);
  // Scouting will probably end near the Gaussian heuristic, and costs a small share of the tree.
  const double heuristic = std::exp(basis.log_gaussian_heuristic_sq() - log_of(state.radius_sq));
  return estimator.total(std::min(1.0, 1.05 * heuristic)) + estimator.total(1) / 100;
}

bool is_worth_reducing(const GramSchmidt& basis, const SvpState& state,
                       const std::shared_future<double>& farm_rate) {
  const double nodes = expected_nodes(basis, state);
  if (nodes < kSmallTree || state.block_size >= std::min(basis.rank(), kLargestBlock)) return false;
  const bool is_starting = farm_rate.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (is_starting && state.step_seconds < kFreeStep) return true;
  const double next_step = state.step_seconds * (state.block_size < kLargeBlock ? 2 : 4);
  return kSaving * nodes / farm_rate.get() > next_step;
}

/// One BKZ step, which is kept only if it makes the tree smaller: from tour to tour the size
/// wavers by as much as it falls. `basis` follows the state. False if fplll fails.
bool reduce_further(GramSchmidt& basis, SvpState& state) {
  const Stopwatch step;
  const int block = std::min(std::max(kFirstBlock, state.block_size + kBlockStep), basis.rank());
  const std::optional<Basis> reduced = bkz_reduced(state.basis, block, kToursPerStep);
  if (!reduced) return false;
  SvpState trial = state;
  GramSchmidt data = GramSchmidt::of(*reduced).value();
  settle(data, trial);
  if (expected_nodes(data, trial) < expected_nodes(basis, state)) {
    state = std::move(trial);
    basis = std::move(data);
  }
  state.block_size = block;
  state.step_seconds = step.seconds();
  return true;
}

void begin_search(const GramSchmidt& basis, SvpState& state) {
  state.stage = Stage::kSearching;
  if (basis.rank() == 0) return;
  // The tree grows with about the radius to the power rank / 2, so it pays to find the shortest
  // vector before proving it so. A pass with head start h misses it with a chance near
  // exp(-rank * h^2): the first pass is all but free, and the second seldom fails.
  if (state.query.shrinks() && estimator_of(basis, state.radius_sq).total(1) > kSmallTree) {
    for (const double boldness : {0.6, 1.8}) {
      state.passes.push_back(std::min(1.0, boldness / std::sqrt(basis.rank())));
    }
  }
  state.passes.push_back(1);
  for (Subtree& root : half_tree(basis.rank())) state.pending.push_back({std::move(root)});

  Tally tally(state.basis, state.query, state.radius_sq);
  for (int depth = 0; depth < basis.rank(); ++depth) {
    Path row(basis.rank());
    row[depth] = 1;
    tally.note(row);
  }
  state.findings = tally.findings();
}

}  // namespace

std::optional<GramSchmidt> advance_plan(SvpState& state, std::optional<GramSchmidt>& carried,
                                        const std::shared_future<double>& farm_rate) {
  if (state.stage == Stage::kSearching) return GramSchmidt::of_size_reduced(state.basis).value();

  std::optional<GramSchmidt> basis = std::exchange(carried, std::nullopt);
  if (state.stage == Stage::kRaw) {
    state.basis = without_zero_rows(std::move(state.basis));
    // Dependent rows have no tree, so they are reduced whatever the query says.
    if (!state.query.reduce) basis = independent(state.basis);
    if (!basis) state.basis = lll_reduced(state.basis);
    state.lattice_rank = static_cast<int>(state.basis.size());
    state.stage = Stage::kReducing;
    if (!basis) return std::nullopt;
  } else if (!basis) {
    basis = independent(state.basis);
    if (!basis) throw Fault("the reduced basis has dependent rows");
  }

  settle(*basis, state);
  if (state.query.reduce && is_worth_reducing(*basis, state, farm_rate) &&
      reduce_further(*basis, state)) {
    carried = std::move(basis);
    return std::nullopt;
  }
  begin_search(*basis, state);
  return basis;
}

}  // namespace mohs::lattice
