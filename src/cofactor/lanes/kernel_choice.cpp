#include "src/cofactor/lanes/kernel_choice.hpp"

namespace mohs::cofactor {

std::vector<const LaneKernel*> usable_kernels() {
  std::vector<const LaneKernel*> kernels;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512ifma")) kernels.push_back(&kIfmaKernel);
  if (__builtin_cpu_supports("avx2")) kernels.push_back(&kAvx2Kernel);
#endif
  kernels.push_back(&kScalarKernel);
  return kernels;
}

}  // namespace mohs::cofactor
