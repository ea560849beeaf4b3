#pragma once

#include <optional>
#include <string>

namespace mohs {

/// The outcome of a process's search for a GPU of its own.
struct GpuClaim {
  std::optional<int> device;
  std::string description;    ///< Its name, or why there is none.
  std::string identity = {};  ///< The same in every process that has this GPU.
};

}  // namespace mohs
