#pragma once

#include <map>
#include <string>
#include <vector>

namespace mohs::test {

/// A file of this repository. The environment variable MOHS_SOURCE overrides where that is.
std::string source_path(const std::string& name);

/// A file of the outside test data, which may be absent: under MOHS_SHARED, or else ../shared.
std::string shared_path(const std::string& name);

/// A tab-separated table with a header line.
std::vector<std::map<std::string, std::string>> read_table(const std::string& path);

}  // namespace mohs::test
