#pragma once

#include <cstdint>
#include <vector>

#include "src/cli/options.hpp"
#include "src/core/task.hpp"
#include "src/spelt/system.hpp"

namespace mohs::cli {

/// `own`, followed by --key and --key-file.
std::vector<OptionSpec> with_key_options(std::vector<OptionSpec> own);

/// Throws InputError unless exactly one of the two is given. No message repeats the key.
Bytes read_key(const Options& options);

/// `own`, followed by --cipher and --system.
std::vector<OptionSpec> with_system_options(std::vector<OptionSpec> own);
spelt::System read_system(const Options& options, std::uint64_t seed);

}  // namespace mohs::cli
