#pragma once

#include <memory>

#include "src/lattice/lane_device.hpp"

namespace mohs::lattice {

/// Makes the numbered GPU current on this thread, which alone may use the result. Throws Fault if
/// it cannot, or the build has no CUDA.
std::unique_ptr<LaneDevice> make_cuda_device(int gpu);

}  // namespace mohs::lattice
