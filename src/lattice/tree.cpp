#include "src/lattice/tree.hpp"

#include <algorithm>
#include <cmath>

#include "mohs/core/errors.hpp"
#include "src/core/int128.hpp"

namespace mohs::lattice {

std::vector<Subtree> half_tree(int rank) {
  std::vector<Subtree> roots;
  roots.reserve(rank);
  for (int depth = 0; depth < rank; ++depth) roots.push_back({Path(depth, 0), 1});
  return roots;
}

Children Tree::children(std::span<const std::int64_t> path, double used, double radius) const {
  const int depth = static_cast<int>(path.size());
  const double room = radius * bound[depth] + slack(radius, 0x1p-53) - used;
  if (room < 0) return {};

  const auto row = mu_row(depth);
  Int128 shift = 0;
  for (int i = 0; i < depth; ++i) shift += Int128{path[i]} * row[i];
  const std::int64_t one = std::int64_t{1} << fraction_bits;
  const auto whole = static_cast<std::int64_t>((shift + one / 2) >> fraction_bits);
  // |offset| <= 1/2 makes |offset| <= |y| for every child, so its rounding is relative to y.
  const double offset =
      static_cast<double>(static_cast<std::int64_t>(shift - Int128{whole} * one)) /
      static_cast<double>(one);

  const double reach = std::sqrt(room / weight[depth]);
  if (reach < std::abs(offset)) return {};
  if (std::abs(static_cast<double>(whole)) + reach >= kCoefficientLimit) {
    throw InputError("the search needs coefficients beyond the limit of 2^52");
  }
  return {.first = static_cast<std::int64_t>(std::ceil(-reach - offset)) - whole,
          .last = static_cast<std::int64_t>(std::floor(reach - offset)) - whole,
          .nearest = -whole,
          .offset = offset,
          .used = used};
}

Children Tree::top_of(const Subtree& subtree, double radius) const {
  const std::span path(subtree.prefix);
  Children level = children({}, 0, radius);
  for (int depth = 0; depth < subtree.depth(); ++depth) {
    const std::int64_t x = path[depth];
    if (x < level.first || x > level.last) return {};
    level = children(path.first(depth + 1), length(level, depth, x), radius);
  }
  level.first = std::max(level.first, subtree.first);
  level.last = std::min(level.last, subtree.last);
  return level;
}

void Tree::prune(double head_start) {
  for (int depth = 0; depth < rank(); ++depth) {
    bound[depth] *= std::min(1.0, head_start + (depth + 1.0) / rank());
  }
}

}  // namespace mohs::lattice
