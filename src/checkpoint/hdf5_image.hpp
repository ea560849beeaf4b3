#pragma once

#include <string>
#include <string_view>

#include "src/core/record.hpp"

// Records as HDF5 files in memory. HDF5 never touches the disk: it does not sync, it locks files
// in a way that fails on some cluster file systems, and it can crash on damaged ones.

namespace mohs::checkpoint {

/// One dataset for each entry. Throws Fault.
std::string to_hdf5(const Record& record);

/// The image must have passed its hash. Throws Fault.
Record from_hdf5(std::string_view image);

}  // namespace mohs::checkpoint
