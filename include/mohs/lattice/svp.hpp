#pragma once

#include <cstdint>
#include <optional>

#include "mohs/core/resources.hpp"
#include "mohs/lattice/basis.hpp"

// Exact searches within one process, on its GPU and cores. They throw InputError and Fault
// (mohs/core/errors.hpp).

namespace mohs::lattice {

/// A shortest nonzero vector: of all such, the lexicographically greatest. Empty if every
/// generator is zero.
std::optional<Vector> shortest_vector(const Basis& generators, const Resources& resources = {});

/// How many nonzero vectors have a squared norm of at most `radius_sq`, with v and -v as one.
std::uint64_t count_vectors(const Basis& generators, const mpz_class& radius_sq,
                            const Resources& resources = {});

}  // namespace mohs::lattice
