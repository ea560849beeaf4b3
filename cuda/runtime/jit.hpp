#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstddef>
#include <span>
#include <string>

namespace mohs::cuda {

/// Machine code for compute capability `architecture` (90 for 9.0), by NVRTC; needs no GPU. Results
/// are kept under $XDG_CACHE_HOME/mohs, or ~/.cache/mohs, where that can be written. Throws Fault.
std::string compile_cached(const std::string& source, int architecture);

/// Whether NVRTC can compile for it.
bool can_compile_for(int architecture);

/// A kernel from compile_cached(), loaded on the current GPU.
class JitKernel {
 public:
  JitKernel(const std::string& machine_code, const char* name, std::size_t shared_bytes);
  JitKernel(const JitKernel&) = delete;
  JitKernel& operator=(const JitKernel&) = delete;
  ~JitKernel();

  /// `arguments` point to the kernel's arguments.
  void enqueue(unsigned blocks, unsigned threads, cudaStream_t stream,
               std::span<void*> arguments) const;

 private:
  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
  std::size_t shared_bytes_;
};

}  // namespace mohs::cuda
