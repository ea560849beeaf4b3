#pragma once

#include <fmt/core.h>

#include <string>

// Showing any byte in a one-line message.

namespace mohs {

inline bool is_control(unsigned char byte) { return byte < 0x20 || byte == 0x7F; }

inline std::string escaped(unsigned char byte) { return fmt::format("\\x{:02x}", byte); }

}  // namespace mohs
