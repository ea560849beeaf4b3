#pragma once

#include <cuda_runtime_api.h>

#include "src/lattice/lane.hpp"
#include "src/lattice/precision.hpp"

namespace mohs::lattice {

/// How many warps' lanes fit in one block's shared memory.
int warps_that_fit(std::size_t shared_bytes);

/// Enqueues one launch of `blocks` blocks. `launch.counts` must be zero by then.
cudaError_t enqueue_lanes(Precision precision, const Launch& launch, int blocks, int warps,
                          cudaStream_t stream);

}  // namespace mohs::lattice
