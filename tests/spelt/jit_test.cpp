// NVRTC needs no GPU, so generated source is compiled wherever there is a toolkit.

#include "cuda/runtime/jit.hpp"

#include <gtest/gtest.h>

#include "mohs/core/errors.hpp"
#include "src/spelt/kernel_source.hpp"
#include "src/spelt/seeded_system.hpp"
#include "tests/support/scratch.hpp"

namespace mohs::spelt {
namespace {

TEST(Jit, CompilesEachStyleAndRepairsItsCache) {
  const test::ScratchDirectory cache;
  setenv("XDG_CACHE_HOME", cache.path("").c_str(), 1);
  const System system = seeded_system("SPELT(127,4,9,5,(3,2,1))", 0);
  const std::string source = kernel_source(system, {}, 1 << 16)->text;
  const std::string code = cuda::compile_cached(source, 90);
  EXPECT_TRUE(code.starts_with("\177ELF"));

  const std::filesystem::path entry = *std::filesystem::directory_iterator(cache.path("mohs"));
  const std::string stored = test::read_file(entry);
  EXPECT_TRUE(stored.ends_with(code));
  std::filesystem::resize_file(entry, stored.size() / 2);
  EXPECT_EQ(cuda::compile_cached(source, 90).size(), code.size());
  EXPECT_EQ(test::read_file(entry).size(), stored.size());

  const std::string older = kernel_source(system, {.tensor_cores = false}, 1 << 16)->text;
  EXPECT_TRUE(cuda::compile_cached(older, 75).starts_with("\177ELF"));
  EXPECT_THROW(cuda::compile_cached("nonsense", 90), Fault);
  unsetenv("XDG_CACHE_HOME");
}

}  // namespace
}  // namespace mohs::spelt
