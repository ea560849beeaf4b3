#include "src/core/file_output.hpp"

#include <gtest/gtest.h>

#include "tests/support/input_error.hpp"
#include "tests/support/scratch.hpp"

namespace mohs {
namespace {

namespace fs = std::filesystem;

TEST(FileOutput, ReplacesAFileWholeAndLeavesNoOther) {
  const test::ScratchDirectory scratch;
  const std::string path = scratch.write("answer", "a long old answer");
  std::ifstream earlier_reader(path);
  write_output(path, "new");
  EXPECT_EQ(test::read_file(path), "new");
  std::string seen;
  std::getline(earlier_reader, seen);
  EXPECT_EQ(seen, "a long old answer");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path("")), {}), 1);
}

TEST(FileOutput, WritesThroughALink) {
  const test::ScratchDirectory scratch;
  fs::create_symlink(scratch.write("target", "old"), scratch.path("link"));
  write_output(scratch.path("link"), "new");
  EXPECT_TRUE(fs::is_symlink(scratch.path("link")));
  EXPECT_EQ(test::read_file(scratch.path("target")), "new");
}

TEST(FileOutput, ReportsAFullDisk) { EXPECT_THROW(write_output("/dev/full", "x"), Fault); }

TEST(FileOutput, RefusesAHopelessPathBeforehand) {
  const test::ScratchDirectory scratch;
  EXPECT_TRUE(test::refuses([&] { check_writable(scratch.path("no/such")); }, "cannot", "No such"));
  EXPECT_TRUE(test::refuses([&] { check_writable(scratch.path("")); }, "cannot", "directory"));
  EXPECT_NO_THROW(check_writable(scratch.path("new")));
}

}  // namespace
}  // namespace mohs
