#pragma once

namespace mohs {

// ISO C++ has no such types: __extension__ keeps -Wpedantic from saying so.
__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

}  // namespace mohs
