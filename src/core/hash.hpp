#pragma once

#include <string>
#include <string_view>

namespace mohs {

/// XXH3-128, as 32 hexadecimal digits. It detects accidents, not forgery.
std::string hash_of(std::string_view bytes);

}  // namespace mohs
