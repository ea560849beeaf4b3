#pragma once

#include <cstddef>
#include <string>

#include "src/core/text_input.hpp"
#include "src/spelt/system.hpp"

// The text forms of docs/spelt.md. Readers throw InputError, naming the line.

namespace mohs::spelt {

constexpr std::size_t kMaxSystemTextBytes = std::size_t{512} << 20;

System parse_system(const TextFile& file);
std::string format_system(const System& system);

/// The n integers of a state, reduced modulo q.
Symbols parse_state(const TextFile& file, const System& system);

}  // namespace mohs::spelt
