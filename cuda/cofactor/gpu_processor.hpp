#pragma once

#include <memory>

#include "src/cofactor/pipeline/processor.hpp"

namespace mohs::cofactor {

/// It has a stream of its own, so several on one GPU overlap. Failures throw Fault.
std::unique_ptr<Processor> make_gpu_processor(int gpu);

}  // namespace mohs::cofactor
