#pragma once

#include <stdexcept>

namespace mohs {

/// Bad usage, or input that is malformed, ambiguous or past a limit. The message is one line and
/// names the file, the line and the cause where there are such.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault of the machine or of mohs: a failed system call, or a result that failed its check.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace mohs
