#pragma once

#include <memory>
#include <optional>

#include "src/spelt/evaluator.hpp"
#include "src/spelt/kernel_source.hpp"

namespace mohs::spelt {

class GpuEvaluator : public Evaluator {
 public:
  struct Timing {
    std::uint64_t streams = 0;
    int steps = 0;
    /// Medians, with all data left in device memory.
    double stepping_seconds = 0;
    double segment_seconds = 0;  ///< Seeding, stepping and packing.
    int instructions = 0;        ///< KernelSource::instructions; 0 without a generated kernel.
  };

  /// Times a launch that fills the GPU.
  virtual Timing time_launch() = 0;
};

/// Makes the numbered GPU current on this thread, which alone may use the result, and keeps a
/// reference to `system`. With a `style` it compiles a kernel for the system if it can, which takes
/// seconds unless cached; otherwise it takes a general one. Throws Fault, as in a build without
/// CUDA.
std::unique_ptr<GpuEvaluator> make_gpu_evaluator(int gpu, const System& system,
                                                 std::optional<KernelStyle> style);

}  // namespace mohs::spelt
