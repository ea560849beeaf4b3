#pragma once

#include <gtest/gtest.h>

#include "mohs/core/resources.hpp"
#include "tests/support/gpu.hpp"

namespace mohs::test {

class OnEachBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (is_gpu()) need_gpu();
  }

  static bool is_gpu() { return GetParam() == Backend::kCuda; }
};

inline std::string backend_name(const testing::TestParamInfo<Backend>& info) {
  return info.param == Backend::kCuda ? "Gpu" : "Cpu";
}

}  // namespace mohs::test
