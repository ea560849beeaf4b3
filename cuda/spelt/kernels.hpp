#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "src/spelt/segment.hpp"

// The kernels that serve every system. Each function enqueues one.

namespace mohs::spelt {

/// Streams in device memory, laid out as KernelSource describes.
struct DeviceStreams {
  int q;
  int n;
  int r;
  unsigned count;  ///< A multiple of 32.
  int steps;
  std::uint32_t* states;
  std::uint32_t* symbols;
};

/// A system in device memory. Polynomial i is code[starts[i]] to code[starts[i + 1]]: terms as in
/// Polynomial::terms, but from degree 0.
struct DeviceSystem {
  const std::uint16_t* code;
  const std::uint32_t* starts;
};

/// A QuadraticMatrix in device memory.
struct DeviceMatrix {
  const std::uint32_t* monomials;
  const std::uint32_t* coefficients;
  int words;  ///< The number of monomials, divided by 4.
};

cudaError_t enqueue_seeding(const DeviceStreams& streams, const KeyBlock& key,
                            std::uint64_t first_segment, cudaStream_t stream);

/// Takes the steps by reading the system from memory: for systems that get no kernel of their own.
cudaError_t enqueue_interpreter(const DeviceStreams& streams, const DeviceSystem& system,
                                cudaStream_t stream);

/// Takes the steps of a quadratic system as matrix products.
cudaError_t enqueue_dense(const DeviceStreams& streams, const DeviceMatrix& matrix,
                          cudaStream_t stream);

/// Packs each stream's symbols into its segment, and sets filled[stream] to whether they sufficed.
cudaError_t enqueue_packing(const DeviceStreams& streams, std::uint32_t* segments,
                            std::uint8_t* filled, cudaStream_t stream);

}  // namespace mohs::spelt
