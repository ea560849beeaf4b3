#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

// The Schnorr-Euchner tree of a basis b_0 .. b_{n-1}. A node at depth d fixes the coefficients
// x_0 .. x_d of rows n-1 .. n-1-d, and lies in the tree if
//
//     sum over k <= d of  weight_k * y_k^2  <=  radius * bound_d,
//     y_k = x_k + sum over i < k of  x_i * mu(k, i).
//
// Radii and weights are squared lengths, as fractions of the job's first squared radius.

namespace mohs::lattice {

/// The coefficients from the root to a node.
using Path = std::vector<std::int64_t>;

/// Coefficients stay below this, so that they are exact in a double and centres fit 128 bits.
constexpr std::int64_t kCoefficientLimit = std::int64_t{1} << 52;

/// The children of `prefix` whose coefficient lies in [first, last], with all their descendants.
/// It names nodes by integers alone, so it means the same to every engine and at every radius.
struct Subtree {
  Path prefix;
  std::int64_t first = std::numeric_limits<std::int64_t>::min();
  std::int64_t last = std::numeric_limits<std::int64_t>::max();

  int depth() const { return static_cast<int>(prefix.size()); }

  /// Everything below this subtree's child `x`.
  Subtree below(std::int64_t x) const {
    Subtree descendants{prefix};
    descendants.prefix.push_back(x);
    return descendants;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(prefix, first, last);
  }
};

/// Subtrees that hold one of v and -v for each nonzero v: the first nonzero coefficient is
/// positive.
std::vector<Subtree> half_tree(int rank);

/// The children of one node: those from first to last, where y = (x - nearest) + offset.
struct Children {
  std::int64_t first = 0;
  std::int64_t last = -1;
  std::int64_t nearest = 0;
  double offset = 0;
  double used = 0;  ///< The parent's squared length.

  bool empty() const { return first > last; }
  double y(std::int64_t x) const { return static_cast<double>(x - nearest) + offset; }
};

/// A tree with mu in fixed point, so that centres are exact integer sums. `bound` is widened to
/// cover the rounding of mu (see quantize.hpp): the tree holds every node of the true one.
struct Tree {
  int fraction_bits = 0;
  std::vector<std::int64_t> mu;  ///< Lower triangle by rows, times 2^fraction_bits.
  std::vector<double> weight;    ///< At most the true |b*|^2.
  std::vector<double> bound;     ///< Non-decreasing.

  int rank() const { return static_cast<int>(weight.size()); }

  /// mu(depth, 0 .. depth - 1).
  std::span<const std::int64_t> mu_row(int depth) const {
    const auto size = static_cast<std::size_t>(depth);
    return {mu.data() + size * (size - 1) / 2, size};
  }

  /// What to add to every squared bound to cover the rounding of lengths, in arithmetic with unit
  /// round-off u. A level adds at most 5u of the largest bound; the rest is for the square root
  /// and for the rounding of the weights and of the radius.
  double slack(double radius, double u) const {
    return (8.0 * rank() + 32) * u * radius * bound.back();
  }

  /// The children of the node at `path`, whose squared length is `used`. Costs one product a level.
  /// Throws InputError if a coefficient would pass kCoefficientLimit.
  Children children(std::span<const std::int64_t> path, double used, double radius) const;

  /// The nodes at the top of `subtree`. Costs depth^2 / 2 products.
  Children top_of(const Subtree& subtree, double radius) const;

  /// The squared length of child `x`.
  double length(const Children& siblings, int depth, std::int64_t x) const {
    const double y = siblings.y(x);
    return siblings.used + weight[depth] * y * y;
  }

  /// Linear pruning: the bound at depth d falls to the share min(1, head_start + (d + 1) / rank).
  void prune(double head_start);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(fraction_bits, mu, weight, bound);
  }
};

}  // namespace mohs::lattice
