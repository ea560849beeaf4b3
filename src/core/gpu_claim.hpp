#pragma once

#include <optional>
#include <string>

namespace mohs {

/// The outcome of a process's search for a GPU of its own.
struct GpuClaim {
  std::optional<int> device;
  std::string description;  ///< Its name, or why there is none.
};

}  // namespace mohs
