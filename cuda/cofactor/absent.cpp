// Takes the place of gpu_processor.cpp in a build without CUDA.

#include "cuda/cofactor/gpu_processor.hpp"
#include "cuda/runtime/gpus.hpp"
#include "mohs/core/errors.hpp"

namespace mohs::cofactor {

std::unique_ptr<Processor> make_gpu_processor(int /*gpu*/) {
  throw Fault(cuda::survey_gpus().absence);
}

}  // namespace mohs::cofactor
