#pragma once

#include <memory>

#include "src/lattice/searcher.hpp"

namespace mohs::lattice {

/// The CPU's searcher. In single precision it keeps a queue of cursors for each depth and visits a
/// batch from one queue at a time, so that a whole vector shares its mu and no branch depends on
/// the data. In the other precisions it walks.
std::unique_ptr<Searcher> make_simd_searcher();

}  // namespace mohs::lattice
