#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/scratch.hpp"

namespace mohs::test {

using Words = std::vector<std::string>;

/// The words that start mohs: bare for one rank, and else under mpirun. The environment variable
/// MOHS_PROGRAM overrides the one that was built.
Words mohs_command(const Words& arguments, int ranks = 1);

struct Outcome {
  int status = 0;  ///< 128 + the signal, if one ended it.
  std::string out;
  std::string err;

  /// The lines of `err` that mohs printed, and not mpirun.
  Words messages() const;
};

/// A running program. The destructor kills it and its children.
class Process {
 public:
  Process(const Words& command, const std::string& directory, const std::string& input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  std::vector<pid_t> children() const;
  bool has_ended();

  /// Waits until `condition` holds. False if the program ended first.
  bool wait_until(const std::function<bool()>& condition);

  std::string err_so_far() const { return read_file(streams_.path("err")); }
  void kill_all();
  Outcome finish();

 private:
  ScratchDirectory streams_;
  pid_t id_ = 0;
  int status_ = -1;
};

}  // namespace mohs::test
