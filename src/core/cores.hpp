#pragma once

#include <sched.h>

#include <vector>

namespace mohs {

/// 1 for each core that this process may run on, and 0 for the others.
inline std::vector<int> allowed_cores() {
  std::vector<int> allowed(CPU_SETSIZE);
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) {
    allowed[0] = 1;
    return allowed;
  }
  for (int core = 0; core < CPU_SETSIZE; ++core) allowed[core] = CPU_ISSET(core, &set) ? 1 : 0;
  return allowed;
}

/// This process's share of its cores, where `claims` is the sum of allowed_cores() over the
/// processes that share the machine. At least 1.
inline int share_of_cores(const std::vector<int>& claims) {
  const std::vector<int> allowed = allowed_cores();
  double share = 0;
  for (std::size_t core = 0; core < allowed.size(); ++core) {
    if (allowed[core] != 0) share += 1.0 / claims[core];
  }
  return share < 1 ? 1 : static_cast<int>(share + 1e-6);
}

}  // namespace mohs
