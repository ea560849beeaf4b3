#include "cuda/lattice/cuda_device.hpp"

#include "cuda/lattice/lane_kernel.hpp"
#include "cuda/runtime/handles.hpp"

namespace mohs::lattice {
namespace {

class CudaDevice final : public LaneDevice {
 public:
  explicit CudaDevice(int gpu)
      : blocks_(cuda::attribute_of(gpu, cudaDevAttrMultiProcessorCount)),
        warps_(warps_that_fit(cuda::attribute_of(gpu, cudaDevAttrMaxSharedMemoryPerBlockOptin))) {}

  std::size_t lanes() const override { return static_cast<std::size_t>(blocks_) * warps_ * 32; }

  Memory allocate(std::size_t words) override {
    return cuda::allocate_on_device<std::uint32_t>(words);
  }

  /// CUDA has staged, or filled, pageable host memory by the time that this call returns.
  void copy(void* to, const void* from, std::size_t bytes) override {
    cuda::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()), "copying");
  }

  LaunchCounts run(Precision precision, Launch launch) override {
    launch.counts = counts_.get();
    cuda::check(cudaMemsetAsync(launch.counts, 0, sizeof(LaunchCounts), stream_.get()),
                "clearing counters");
    cuda::check(enqueue_lanes(precision, launch, blocks_, warps_, stream_.get()),
                "launching the search");
    copy(host_counts_.get(), launch.counts, sizeof(LaunchCounts));
    cuda::check(cudaStreamSynchronize(stream_.get()), "searching");
    return *host_counts_;
  }

 private:
  int blocks_;
  int warps_;
  cuda::Stream stream_ = cuda::make_stream();
  cuda::DeviceMemory<LaunchCounts> counts_ = cuda::allocate_on_device<LaunchCounts>(1);
  cuda::PinnedMemory<LaunchCounts> host_counts_ = cuda::allocate_pinned<LaunchCounts>(1);
};

}  // namespace

std::unique_ptr<LaneDevice> make_cuda_device(int gpu) {
  cuda::check(cudaSetDevice(gpu), "selecting a GPU");
  return std::make_unique<CudaDevice>(gpu);
}

}  // namespace mohs::lattice
