#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "src/lattice/lane_format.hpp"
#include "src/lattice/searcher.hpp"
#include "src/lattice/walker.hpp"

// From trees and subtrees to the numbers of lanes, and back.

namespace mohs::lattice {

/// The radius in a lane's precision, rounded up.
template <class Lanes>
typename Lanes::Real lane_radius(double radius) {
  using Real = typename Lanes::Real;
  const auto rounded = static_cast<Real>(radius);
  return rounded < radius ? std::nextafter(rounded, std::numeric_limits<Real>::infinity())
                          : rounded;
}

template <class Lanes>
LevelScale<typename Lanes::Real> level_scale(const Tree& tree, int depth) {
  using Real = typename Lanes::Real;
  const double one_sq = std::ldexp(1.0, 2 * Lanes::kFractionBits);
  const auto share = static_cast<Real>(one_sq * tree.bound[depth] / tree.weight[depth]);
  if (depth + 1 == tree.rank()) return {0, std::numeric_limits<Real>::infinity(), share};
  const double below = tree.weight[depth + 1];
  return {static_cast<Real>(tree.weight[depth] / below),
          static_cast<Real>(one_sq * (tree.bound[depth + 1] - tree.bound[depth]) / below), share};
}

/// Writes the low `bits` bits of `value` as element `index` of an array packed in words.
inline void pack(std::uint32_t* words, int index, int bits, std::int64_t value) {
  const int shift = index * bits % 32;
  const auto mask = static_cast<std::uint32_t>(((std::uint64_t{1} << bits) - 1) << shift);
  std::uint32_t& word = words[index * bits / 32];
  word = (word & ~mask) | ((static_cast<std::uint32_t>(value) << shift) & mask);
}

/// Element `index` of an array of signed `bits`-bit numbers, whose words lie `stride` apart.
inline std::int64_t unpack(const std::uint32_t* words, int index, int bits,
                           std::size_t stride = 1) {
  const std::uint32_t word = words[static_cast<std::size_t>(index * bits / 32) * stride];
  return static_cast<std::int32_t>(word << (32 - bits - index * bits % 32)) >> (32 - bits);
}

/// Where a lane can start: a cursor among the children of `prefix`.
template <class Lanes>
struct Seed {
  Path prefix;
  Cursor<Lanes> cursor;
};

/// Turns subtrees into seeds for lanes that work at `radius`, and walks what does not fit a lane.
template <class Lanes>
std::vector<Seed<Lanes>> seeds_of(const SearchSpace& space, std::span<const Subtree> subtrees,
                                  double radius, SearchClient& client, SearchOutcome& outcome) {
  using Place = Cursor<Lanes>;
  using Fixed = typename Lanes::Fixed;
  const Tree& tree = space.fast;
  const auto fits = [](std::int64_t x) { return std::abs(x) < Lanes::kMaxCoefficient - 1; };

  std::vector<Seed<Lanes>> seeds;
  std::vector<Subtree> waiting(subtrees.rbegin(), subtrees.rend());
  while (!waiting.empty()) {
    const Subtree subtree = std::move(waiting.back());
    waiting.pop_back();
    const Children top = tree.top_of(subtree, radius);
    if (top.empty()) continue;
    // The slack is the same at every depth, so it enters here and the lanes carry it down.
    const int depth = subtree.depth();
    const double room =
        (radius * tree.bound[depth] + tree.slack(radius, Lanes::kRoundOff) - top.used) /
        tree.weight[depth];
    const double reach = std::sqrt(room);

    if (!std::ranges::all_of(subtree.prefix, fits) ||
        !fits(std::abs(top.nearest) + static_cast<std::int64_t>(reach) + 1)) {
      walk(space.wide, subtree, client, outcome);
    } else if (top.last == subtree.last) {
      // A cursor runs on to the last sibling, so a range that ends sooner starts a level lower.
      for (std::int64_t x = top.first; x <= top.last; ++x) {
        ++outcome.nodes;
        Subtree below = subtree.below(x);
        if (depth + 1 == tree.rank()) {
          client.candidate(below.prefix);
        } else {
          waiting.push_back(std::move(below));
        }
      }
    } else {
      const auto y = static_cast<Fixed>(top.y(top.first) * Place::kOne);  // Exact.
      const double one_sq = std::ldexp(1.0, 2 * Lanes::kFractionBits);
      seeds.push_back({subtree.prefix,
                       {y * Place::kSpan + static_cast<Fixed>(top.first),
                        static_cast<typename Lanes::Real>(room * one_sq)}});
    }
  }
  return seeds;
}

}  // namespace mohs::lattice
