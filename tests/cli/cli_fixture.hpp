#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "src/lattice/basis_text.hpp"
#include "tests/support/process.hpp"

namespace mohs::test {

/// Runs the real program in a directory of its own.
class CliTest : public testing::Test {
 protected:
  Outcome mohs(const Words& arguments, int ranks = 1, const std::string& input = "") const {
    return Process(mohs_command(arguments, ranks), scratch.path(""), input).finish();
  }

  void write_basis(const std::string& name, const lattice::Basis& basis) const {
    scratch.write(name, lattice::format_basis(basis));
  }

  std::string read(const std::string& name) const { return read_file(scratch.path(name)); }
  bool exists(const std::string& name) const { return std::filesystem::exists(scratch.path(name)); }
  nlohmann::json report() const { return nlohmann::json::parse(read("report.json")); }

  ScratchDirectory scratch;
};

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline testing::AssertionResult contains(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
}

/// Exit status 2, no answer, and a single message that names `cause`.
inline testing::AssertionResult is_refusal(const Outcome& outcome, std::string_view cause) {
  if (outcome.status != 2 || !outcome.out.empty() || outcome.messages().size() != 1) {
    return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.err;
  }
  return contains(outcome.messages().front(), cause);
}

}  // namespace mohs::test
