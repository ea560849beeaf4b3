#include "cuda/cofactor/kernels.hpp"
#include "src/cofactor/methods/attempt.hpp"
#include "src/cofactor/pipeline/steps.hpp"

namespace mohs::cofactor {
namespace {

/// Small blocks spread the short lists of late rounds over all multiprocessors.
constexpr std::uint32_t kThreads = 64;

template <int Limbs>
__global__ void __launch_bounds__(kThreads)
    attempt_kernel(Workspace space, Attempt attempt, std::uint32_t count) {
  const std::uint32_t place = blockIdx.x * kThreads + threadIdx.x;
  if (place >= count) return;
  const std::uint32_t index = space.current.of(Limbs)[place];
  using Ring = Montgomery<std::uint32_t, Limbs>;
  const Ring ring(Ring::Element::of(space.pieces[index].value));
  const Witness<Ring> witness = run_attempt(ring, attempt, space.code);
  conclude(space, index, witness.last_nonzero, witness.latest.is_zero());
}

template <int Limbs>
void launch(cudaStream_t stream, const Workspace& space, const Attempt& attempt, int limbs,
            std::uint32_t count) {
  if (limbs == Limbs) {
    const std::uint32_t blocks = (count + kThreads - 1) / kThreads;
    attempt_kernel<Limbs><<<blocks, kThreads, 0, stream>>>(space, attempt, count);
  } else if constexpr (Limbs < kMostLimbs) {
    launch<Limbs + 1>(stream, space, attempt, limbs, count);
  }
}

}  // namespace

void launch_attempt(cudaStream_t stream, const Workspace& space, const Attempt& attempt, int limbs,
                    std::uint32_t count) {
  launch<kLeastLimbs>(stream, space, attempt, limbs, count);
}

}  // namespace mohs::cofactor
