#pragma once

#include <future>
#include <optional>

#include "src/lattice/gram_schmidt.hpp"
#include "src/lattice/svp_state.hpp"

namespace mohs::lattice {

/// Takes `state` one step toward the search: LLL, then BKZ with growing blocks for as long as a
/// step is likely to save more time than it takes, at `farm_rate` nodes a second.
///
/// Once the state is ready for the search, returns the Gram-Schmidt data of its basis. Until then
/// `carried` takes those data, which are costly, from one step to the next; it starts empty.
std::optional<GramSchmidt> advance_plan(SvpState& state, std::optional<GramSchmidt>& carried,
                                        const std::shared_future<double>& farm_rate);

}  // namespace mohs::lattice
