#include "tests/support/shared_data.hpp"

#include <cstdlib>
#include <sstream>

#include "tests/support/scratch.hpp"

namespace mohs::test {

std::string source_path(const std::string& name) {
  const char* root = std::getenv("MOHS_SOURCE");
  return std::string(root != nullptr ? root : MOHS_SOURCE) + "/" + name;
}

std::string shared_path(const std::string& name) {
  const char* root = std::getenv("MOHS_SHARED");
  return root != nullptr ? std::string(root) + "/" + name : source_path("../shared/" + name);
}

std::vector<std::map<std::string, std::string>> read_table(const std::string& path) {
  std::istringstream lines(read_file(path));
  std::string header;
  std::getline(lines, header);
  std::vector<std::map<std::string, std::string>> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream names(header);
    std::istringstream cells(line);
    auto& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(cells, row[name], '\t');
  }
  return rows;
}

}  // namespace mohs::test
