#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "src/cofactor/methods/recipe.hpp"
#include "src/cofactor/plan/phases.hpp"

namespace mohs::cofactor {

constexpr double kDefaultYield = 0.999;

/// All that decides which relations are found.
struct Goal {
  Bounds bounds;
  double yield = kDefaultYield;  ///< Above 0, and at most 1.
  std::uint64_t seed = 0;
};

/// Throws InputError, in the words of the command line, if the goal is past a limit.
void validate(const Goal& goal);

/// Making one takes under 0.1 s for usual bounds.
struct Plan {
  struct Phase {
    std::vector<Attempt> attempts;
    Limits limits;
  };

  Plan() = default;
  explicit Plan(const Goal& goal);

  Bounds bounds{};
  std::vector<std::uint32_t> code;
  std::array<Phase, kPhases> phases{};
  int first_side = 0;
  /// A guess at the cost of a pair with cofactors: products, times the square of their limbs.
  double word_products = 0;
};

}  // namespace mohs::cofactor
