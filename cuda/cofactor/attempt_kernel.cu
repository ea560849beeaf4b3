#include "cuda/cofactor/kernels.hpp"
#include "src/cofactor/methods/attempt.hpp"
#include "src/cofactor/pipeline/steps.hpp"

namespace mohs::cofactor {
namespace {

/// Small blocks spread the short lists of late rounds over all multiprocessors.
constexpr std::uint32_t kThreads = 64;

template <int SizeClass>
__global__ void __launch_bounds__(kThreads)
    attempt_kernel(Workspace space, Attempt attempt, std::uint32_t count) {
  const std::uint32_t place = blockIdx.x * kThreads + threadIdx.x;
  if (place >= count) return;
  const std::uint32_t index = space.current.of(SizeClass)[place];
  using Ring = RingOf<SizeClass>;
  const Ring ring(Ring::Element::of(space.pieces[index].value));
  const Witness<Ring> witness = run_attempt(ring, attempt, space.code);
  conclude(space, index, witness.last_nonzero, ring.is_zero(witness.latest));
}

template <int SizeClass>
void launch(cudaStream_t stream, const Workspace& space, const Attempt& attempt, int size_class,
            std::uint32_t count) {
  if (size_class == SizeClass) {
    const std::uint32_t blocks = (count + kThreads - 1) / kThreads;
    attempt_kernel<SizeClass><<<blocks, kThreads, 0, stream>>>(space, attempt, count);
  } else if constexpr (SizeClass + 1 < kSizeClasses) {
    launch<SizeClass + 1>(stream, space, attempt, size_class, count);
  }
}

}  // namespace

void launch_attempt(cudaStream_t stream, const Workspace& space, const Attempt& attempt,
                    int size_class, std::uint32_t count) {
  launch<0>(stream, space, attempt, size_class, count);
}

}  // namespace mohs::cofactor
