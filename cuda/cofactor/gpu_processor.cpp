#include "cuda/cofactor/gpu_processor.hpp"

#include <algorithm>
#include <cstring>

#include "cuda/cofactor/kernels.hpp"
#include "cuda/runtime/handles.hpp"

namespace mohs::cofactor {
namespace {

using cuda::check;

/// Copies pass through pinned memory of this size. Given pageable memory, the driver would make the
/// other threads' calls wait.
constexpr std::size_t kStagingBytes = std::size_t{2} << 20;

class GpuProcessor final : public Processor {
 public:
  ~GpuProcessor() override { cudaStreamSynchronize(stream_.get()); }

  std::size_t batch_size() const override { return kGpuBatch; }

  /// In stream order, as cudaFree would wait for the other processors.
  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, stream_.get()), "allocating GPU memory");
    return memory;
  }

  void release(void* memory) noexcept override {
    if (memory != nullptr) cudaFreeAsync(memory, stream_.get());
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()), "copying");
  }

  void clear(void* memory, std::size_t bytes) override {
    check(cudaMemsetAsync(memory, 0, bytes, stream_.get()), "clearing GPU memory");
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    for (std::size_t done = 0; done < bytes; done += kStagingBytes) {
      const std::size_t part = std::min(kStagingBytes, bytes - done);
      std::memcpy(staging_.get(), static_cast<const char*>(from) + done, part);
      copy(static_cast<char*>(to) + done, staging_.get(), part);
      wait();
    }
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    for (std::size_t done = 0; done < bytes; done += kStagingBytes) {
      const std::size_t part = std::min(kStagingBytes, bytes - done);
      copy(staging_.get(), static_cast<const char*>(from) + done, part);
      wait();
      std::memcpy(static_cast<char*>(to) + done, staging_.get(), part);
    }
  }

  void open_pairs(const Workspace& space, std::uint32_t pairs) override {
    launch_open(stream_.get(), space, pairs);
  }

  void admit_pieces(const Workspace& space, std::uint32_t pieces) override {
    launch_admit(stream_.get(), space, pieces);
  }

  void attempt(const Workspace& space, const Attempt& attempt, int size_class,
               std::uint32_t count) override {
    launch_attempt(stream_.get(), space, attempt, size_class, count);
  }

  void examine_fresh(const Workspace& space, std::uint32_t most_pieces) override {
    launch_examine(stream_.get(), space, most_pieces);
  }

 private:
  void wait() {
    check(cudaGetLastError(), "starting a kernel");
    check(cudaStreamSynchronize(stream_.get()), "factoring");
  }

  cuda::Stream stream_ = cuda::make_stream();
  cuda::PinnedMemory<char> staging_ = cuda::allocate_pinned<char>(kStagingBytes);
};

}  // namespace

std::unique_ptr<Processor> make_gpu_processor(int gpu) {
  check(cudaSetDevice(gpu), "selecting a GPU");
  return std::make_unique<GpuProcessor>();
}

}  // namespace mohs::cofactor
