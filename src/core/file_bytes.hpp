#pragma once

#include <cstddef>
#include <string>

namespace mohs {

/// The content of a file or pipe ("-" is standard input), decompressed if it is gzip. Throws an
/// InputError that starts with `name` on any failure, and as soon as the content passes
/// `max_bytes`.
std::string read_bytes(const std::string& path, const std::string& name, std::size_t max_bytes);

}  // namespace mohs
