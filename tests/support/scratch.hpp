#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace mohs::test {

/// A fresh temporary directory, removed with its contents by the destructor.
class ScratchDirectory {
 public:
  ScratchDirectory() {
    std::string pattern = (std::filesystem::temp_directory_path() / "mohs-test-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot create " + pattern);
    }
    root_ = pattern;
  }

  ~ScratchDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;

  /// The path of `name` inside the directory. The file need not exist.
  std::string path(const std::string& name) const { return (root_ / name).string(); }

  /// Creates or replaces the file `name` with exactly these bytes, and returns its path.
  std::string write(const std::string& name, std::string_view content) const {
    std::string target = path(name);
    std::ofstream file(target, std::ios::binary);
    file << content;
    file.close();
    if (!file) throw std::runtime_error("cannot write " + target);
    return target;
  }

 private:
  std::filesystem::path root_;
};

/// The bytes of a file. Throws if it cannot be opened, so that a missing file never looks empty.
inline std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

}  // namespace mohs::test
