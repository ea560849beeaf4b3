#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "src/spelt/circuit.hpp"

namespace mohs::spelt {

/// How a kernel is written. None of this changes its results.
struct KernelStyle {
  Grouping grouping = Grouping::kBoth;
  /// The affine parts on int8 tensor cores (sm_80 and later), or else by four-way dot products.
  bool tensor_cores = true;
};

/// CUDA source with the system written into its instructions. It defines
///
///     extern "C" __global__ void advance(unsigned* states, unsigned* symbols, int steps)
///
/// for one stream to a thread. Both arrays hold four symbols to a word, and a row of words has one
/// for each thread of the grid: states[word][stream] and symbols[step][word][stream].
struct KernelSource {
  std::string text;
  int threads = 0;
  std::size_t shared_bytes = 0;
  int instructions = 0;  ///< For the terms of degree 2 and more, in one step.
};

/// Empty if the state would not fit in registers, or the code would be too long to compile.
std::optional<KernelSource> kernel_source(const System& system, const KernelStyle& style,
                                          std::size_t shared_limit);

}  // namespace mohs::spelt
