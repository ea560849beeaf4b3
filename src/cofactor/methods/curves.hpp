#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/cofactor/methods/recipe.hpp"

// Curves with d = -e^4, whose torsion group is Z/2 x Z/4, after Barbulescu, Bos, Bouvier, Kleinjung
// and Montgomery. Each has a point whose coordinates fit words, so a thread starts it with eight
// products and no inversion.

namespace mohs::cofactor {

/// Those with e = (g - 1 / g) / 2. Their order is a multiple of 16 modulo every prime, where that
/// of the others is often only one of 8. Few have a small point, but most attempts are early ones.
std::span<const Curve> strong_curves();

/// The strong curves in an order that the seed chooses, and then others: `count` different ones in
/// all, which may be up to 5,000.
std::vector<Curve> choose_curves(int count, std::uint64_t seed);

}  // namespace mohs::cofactor
