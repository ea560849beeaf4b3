#pragma once

#include <optional>

#include "cuda/runtime/handles.hpp"
#include "cuda/runtime/jit.hpp"
#include "cuda/spelt/kernels.hpp"
#include "src/spelt/kernel_source.hpp"

namespace mohs::spelt {

/// One system on the current GPU, as a kernel of its own, as a matrix, or as code for the
/// interpreter.
class Stepper {
 public:
  Stepper(int gpu, const System& system, std::optional<KernelStyle> style);

  /// The count of streams in a launch must be a multiple of this.
  unsigned block_streams() const { return block_streams_; }
  /// This many fill the GPU.
  unsigned full_streams() const { return full_streams_; }
  int instructions() const { return instructions_; }

  void enqueue(DeviceStreams streams, cudaStream_t stream) const;

 private:
  void upload(const System& system);

  unsigned block_streams_ = 32;
  unsigned full_streams_ = 0;
  int instructions_ = 0;
  std::optional<cuda::JitKernel> kernel_;
  cuda::DeviceMemory<std::uint32_t> monomials_;
  cuda::DeviceMemory<std::uint32_t> coefficients_;
  int monomial_words_ = 0;
  cuda::DeviceMemory<std::uint16_t> code_;
  cuda::DeviceMemory<std::uint32_t> starts_;
};

}  // namespace mohs::spelt
