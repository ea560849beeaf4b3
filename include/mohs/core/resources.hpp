#pragma once

namespace mohs {

enum class Backend {
  kAuto,  ///< A GPU where there is one, and the CPU beside it.
  kCpu,
  kCuda,  ///< As kAuto, but no GPU is an error.
};

/// What one process may use. The answer never depends on it.
struct Resources {
  Backend backend = Backend::kAuto;
  /// CPU threads, the one that drives the GPU included. 0 takes this process's share of the cores.
  int threads = 0;
};

}  // namespace mohs
