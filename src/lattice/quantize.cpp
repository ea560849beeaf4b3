#include "src/lattice/quantize.hpp"

#include <algorithm>
#include <cmath>

namespace mohs::lattice {

Tree quantize(const GramSchmidt& basis, const mpz_class& unit, FixedPointFormat format) {
  const int n = basis.rank();
  // W is solved for with truncated products. Truncation errs by n units of the last place, and
  // M^-1 magnifies that by at most 1.51^n: these guard bits keep the result under kSolveError.
  const int guard_bits = (3 * n) / 5 + 64;
  const int bits = format.fraction_bits + guard_bits;
  const double kSolveError = std::ldexp(1.0, -format.fraction_bits - 40);
  const mpz_class one = mpz_class(1) << bits;
  const mpz_class half_step = mpz_class(1) << (guard_bits - 1);
  const std::int64_t half = std::int64_t{1} << (format.fraction_bits - 1);

  Tree tree;
  tree.fraction_bits = format.fraction_bits;
  std::vector<Vector> exact(n);  // By depth, like Tree::mu, with `bits` bits.
  double error_sq = 0;
  for (int depth = 0; depth < n; ++depth) {
    const int column = n - 1 - depth;
    tree.weight.push_back(std::min(basis.norm_sq_over(column, unit), format.weight_cap));
    for (int i = 0; i < depth; ++i)
      exact[depth].push_back(basis.scaled_mu(n - 1 - i, column, bits));

    Vector w(depth);
    Path rounded(depth);
    for (int i = depth - 1; i >= 0; --i) {
      mpz_class wanted;
      for (int k = i + 1; k < depth; ++k) {
        mpz_addmul(wanted.get_mpz_t(), exact[k][i].get_mpz_t(), w[k].get_mpz_t());
      }
      wanted = (wanted >> bits) + exact[depth][i];
      const mpz_class nearest = (wanted + half_step) >> guard_bits;
      rounded[i] = std::clamp<mpz_class>(nearest, -half, half - 1).get_si();
      w[i] = (mpz_class(rounded[i]) << guard_bits) - wanted;

      const double entry = std::abs(quotient(w[i], one)) + kSolveError;
      error_sq += entry * entry * tree.weight[depth] / tree.weight[i];
    }
    tree.mu.insert(tree.mu.end(), rounded.begin(), rounded.end());
    // The factor 1.001 covers the rounding of error_sq itself.
    const double stretch = 1 + 1.001 * std::sqrt(error_sq);
    tree.bound.push_back(stretch * stretch);
  }
  return tree;
}

}  // namespace mohs::lattice
