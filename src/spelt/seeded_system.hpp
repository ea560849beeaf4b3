#pragma once

#include <cstdint>
#include <string_view>

#include "src/spelt/system.hpp"

namespace mohs::spelt {

constexpr std::string_view kDefaultCipher = "SPELT(31,4,96,96,(32,16,8))";

/// The public system of "SPELT(q, d, n, r, (t_2, ..., t_d))" or "QUAD(q, n, r)" for a seed, as
/// docs/spelt.md specifies. Throws InputError if the name is malformed or past a limit.
System seeded_system(std::string_view cipher, std::uint64_t seed);

}  // namespace mohs::spelt
