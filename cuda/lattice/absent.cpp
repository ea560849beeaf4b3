// Takes the place of cuda_device.cpp in a build without CUDA.

#include "cuda/lattice/cuda_device.hpp"
#include "cuda/runtime/gpus.hpp"
#include "mohs/core/errors.hpp"

namespace mohs::lattice {

std::unique_ptr<LaneDevice> make_cuda_device(int /*gpu*/) {
  throw Fault(cuda::survey_gpus().absence);
}

}  // namespace mohs::lattice
