#pragma once

#include <vector>

#include "src/cofactor/lanes/lanes.hpp"

namespace mohs::cofactor {

/// Those that this processor can run, the fastest first. The last takes every size.
std::vector<const LaneKernel*> usable_kernels();

}  // namespace mohs::cofactor
