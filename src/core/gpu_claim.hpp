#pragma once

#include <functional>
#include <optional>
#include <string>

#include "mohs/core/errors.hpp"
#include "mohs/core/resources.hpp"

namespace mohs {

/// The outcome of a process's search for a GPU of its own.
struct GpuClaim {
  std::optional<int> device;
  std::string description;    ///< Its name, or why there is none.
  std::string identity = {};  ///< The same in every process that has this GPU.
};

/// Calls `claim` unless the back end is the CPU. Throws InputError if it is CUDA and there is no
/// GPU.
inline GpuClaim claim_for(Backend backend, const std::function<GpuClaim()>& claim) {
  GpuClaim gpu = backend == Backend::kCpu ? GpuClaim{} : claim();
  if (backend == Backend::kCuda && !gpu.device) {
    throw InputError("the cuda back end needs a GPU: " + gpu.description);
  }
  return gpu;
}

}  // namespace mohs
