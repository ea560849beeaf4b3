// Takes the place of gpu_evaluator.cpp in a build without CUDA.

#include "cuda/runtime/gpus.hpp"
#include "cuda/spelt/gpu_evaluator.hpp"
#include "mohs/core/errors.hpp"

namespace mohs::spelt {

std::unique_ptr<GpuEvaluator> make_gpu_evaluator(int /*gpu*/, const System& /*system*/,
                                                 std::optional<KernelStyle> /*style*/) {
  throw Fault(cuda::survey_gpus().absence);
}

}  // namespace mohs::spelt
