#pragma once

#include <type_traits>

#include "src/core/host_device.hpp"

namespace mohs::cofactor {

/// Calls `action` with a std::integral_constant: the size, brought into the range given.
template <int Least, int Most, class Action>
MOHS_HOST_DEVICE auto with_size(int size, Action action) {
  if constexpr (Least < Most) {
    if (size > Least) return with_size<Least + 1, Most>(size, action);
  }
  return action(std::integral_constant<int, Least>{});
}

}  // namespace mohs::cofactor
