#pragma once

#include <cstdint>
#include <vector>

#include "src/cofactor/methods/recipe.hpp"

namespace mohs::cofactor {

/// A method finds p if the group's order divides the stage-1 multiplier, but for one prime up to
/// b2.
struct Effort {
  Method method;
  int b1;  ///< At least 7.
  int b2;
};

/// The least common multiple of 1 to b1, as its prime factors with repeats, in rising order.
std::vector<int> stage_one_primes(int b1);

/// Appends to `code` what the recipe refers to. It takes some milliseconds, and depends on nothing
/// but the effort.
Recipe compile(const Effort& effort, std::vector<std::uint32_t>& code);

}  // namespace mohs::cofactor
