#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "src/cofactor/methods/recipe.hpp"
#include "src/cofactor/pipeline/workspace.hpp"

// The steps of a Processor, one pair or piece to a thread. They do not wait, and leave errors for
// cudaGetLastError.

namespace mohs::cofactor {

void launch_open(cudaStream_t stream, const Workspace& space, std::uint32_t pairs);
void launch_admit(cudaStream_t stream, const Workspace& space, std::uint32_t pieces);
void launch_examine(cudaStream_t stream, const Workspace& space, std::uint32_t most_pieces);
void launch_attempt(cudaStream_t stream, const Workspace& space, const Attempt& attempt,
                    int size_class, std::uint32_t count);

}  // namespace mohs::cofactor
