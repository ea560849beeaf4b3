#include <algorithm>

#include "cuda/cofactor/kernels.hpp"
#include "src/cofactor/pipeline/steps.hpp"

namespace mohs::cofactor {
namespace {

constexpr std::uint32_t kThreads = 128;
/// For each size. The lengths of the lists are on the device, and most lists are empty.
constexpr std::uint32_t kMostExaminingBlocks = 264;

std::uint32_t blocks_for(std::uint32_t threads) { return (threads + kThreads - 1) / kThreads; }

__device__ std::uint32_t thread_index() { return blockIdx.x * kThreads + threadIdx.x; }

__global__ void __launch_bounds__(kThreads) open_kernel(Workspace space, std::uint32_t pairs) {
  if (thread_index() < pairs) open_pair(space, thread_index());
}

__global__ void __launch_bounds__(kThreads) admit_kernel(Workspace space, std::uint32_t pieces) {
  if (thread_index() < pieces) admit(space, thread_index());
}

template <int Limbs>
__device__ void examine_list(const Workspace& space, int size_class) {
  if (limbs_of(size_class) == Limbs) {
    const std::uint32_t count = space.counters->round.fresh[size_class];
    for (std::uint32_t i = thread_index(); i < count; i += gridDim.x * kThreads) {
      examine<Natural<std::uint32_t, Limbs>>(space, space.fresh.of(size_class)[i]);
    }
  } else if constexpr (Limbs < kMostLimbs) {
    examine_list<Limbs + 1>(space, size_class);
  }
}

__global__ void __launch_bounds__(kThreads) examine_kernel(Workspace space) {
  examine_list<kLeastLimbs>(space, static_cast<int>(blockIdx.y));
}

}  // namespace

void launch_open(cudaStream_t stream, const Workspace& space, std::uint32_t pairs) {
  open_kernel<<<blocks_for(pairs), kThreads, 0, stream>>>(space, pairs);
}

void launch_admit(cudaStream_t stream, const Workspace& space, std::uint32_t pieces) {
  admit_kernel<<<blocks_for(pieces), kThreads, 0, stream>>>(space, pieces);
}

void launch_examine(cudaStream_t stream, const Workspace& space, std::uint32_t most_pieces) {
  const dim3 grid(std::min(blocks_for(most_pieces), kMostExaminingBlocks), kSizeClasses);
  examine_kernel<<<grid, kThreads, 0, stream>>>(space);
}

}  // namespace mohs::cofactor
