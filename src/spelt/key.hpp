#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "src/core/task.hpp"
#include "src/spelt/segment.hpp"

namespace mohs::spelt {

/// Blanks, colons and a leading 0x are ignored. Empty unless the rest is pairs of hex digits.
std::optional<Bytes> parse_hex(std::string_view text);
std::string format_hex(std::string_view bytes);

/// Throws InputError unless the key has 16 to 32 bytes and the IV 8 to 16.
KeyBlock key_block(std::string_view key, std::string_view iv);

/// 16 hex digits by which a key and IV can be recognised, but not recovered.
std::string check_value(const KeyBlock& key);

}  // namespace mohs::spelt
