#include <fmt/core.h>

#include <algorithm>

#include "cuda/cofactor/gpu_processor.hpp"
#include "cuda/runtime/gpus.hpp"
#include "mohs/cofactor/factor.hpp"
#include "src/cofactor/smooth_numbers.hpp"
#include "src/core/cores.hpp"

namespace mohs::cofactor {

std::vector<Factorization> factor_smooth(std::span<const mpz_class> numbers, int bits,
                                         const FactorOptions& options) {
  if (bits < 1 || bits > kMaxLpb) {
    throw InputError(fmt::format("the primes' bound must be 1 to {} bits", kMaxLpb));
  }
  const Goal goal = smoothness_goal(bits, options.yield, options.seed);
  validate(goal);
  const Resources& resources = options.resources;
  const GpuClaim gpu = claim_for(resources.backend, [] { return cuda::claim_gpu(0); });
  const int threads = resources.threads > 0 ? resources.threads : share_of_cores(allowed_cores());
  if (!gpu.device)
    return factor_numbers(numbers, goal, threads, [] { return make_cpu_processor(); });
  return factor_numbers(numbers, goal, std::min(threads, kGpuThreads),
                        [&] { return make_gpu_processor(*gpu.device); });
}

}  // namespace mohs::cofactor
