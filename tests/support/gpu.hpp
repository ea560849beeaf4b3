#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

#include "cuda/runtime/gpus.hpp"

namespace mohs::test {

inline bool has_gpu() {
  static const bool found = !cuda::survey_gpus().gpus.empty();
  return found;
}

/// Call it from SetUp(). Without a GPU the test is skipped, or fails under MOHS_REQUIRE_GPU=1.
inline void need_gpu() {
  if (has_gpu()) return;
  const char* required = std::getenv("MOHS_REQUIRE_GPU");
  if (required != nullptr && std::string_view(required) == "1") {
    FAIL() << "MOHS_REQUIRE_GPU is set, but " << cuda::survey_gpus().absence;
  }
  GTEST_SKIP() << cuda::survey_gpus().absence;
}

}  // namespace mohs::test
