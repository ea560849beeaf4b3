// Every evaluator against the plain one.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "cuda/spelt/gpu_evaluator.hpp"
#include "src/core/wire.hpp"
#include "src/spelt/engine.hpp"
#include "src/spelt/key.hpp"
#include "src/spelt/seeded_system.hpp"
#include "tests/spelt/reference.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/input_error.hpp"

namespace mohs::spelt {
namespace {

const std::string kKey = "sixteen byte key and more";
const std::string kIv = "an IV, 12 B.";

struct Variant {
  const char* name;
  bool on_gpu = false;
  std::optional<KernelStyle> style = {};
  std::int64_t instruction_set = 0;
};

std::string keystream_of(Evaluator& evaluator, std::uint64_t first, std::uint64_t segments) {
  std::string bytes;
  evaluator.keystream(key_block(kKey, kIv), first, segments,
                      [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

class EvaluatorTest : public testing::TestWithParam<Variant> {
 protected:
  void SetUp() override {
    if (GetParam().on_gpu) test::need_gpu();
    // Where the processor lacks the instruction set, this leaves the choice to Highway.
    hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & GetParam().instruction_set);
  }

  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static std::unique_ptr<Evaluator> make(const System& system) {
    if (GetParam().on_gpu) return make_gpu_evaluator(0, system, GetParam().style);
    return make_cpu_evaluator(system);
  }

  static void expect_plain_steps(const System& system, int streams, std::mt19937_64& random) {
    constexpr int kSteps = 3;
    Symbols states;
    Symbols expected_states;
    Symbols expected_outputs;
    for (Symbols& x : test::trying_states(system, streams, random)) {
      states.insert(states.end(), x.begin(), x.end());
      for (int step = 0; step < kSteps; ++step) test::plain_step(system, x, expected_outputs);
      expected_states.insert(expected_states.end(), x.begin(), x.end());
    }
    EXPECT_EQ(make(system)->advance(states, kSteps), expected_outputs);
    EXPECT_EQ(states, expected_states);
  }
};

TEST_P(EvaluatorTest, StepsRandomSystems) {
  std::mt19937_64 random(1);
  for (const int q : {2, 3, 31, 127, 251}) {
    for (const int fill : {0, q - 1, q / 2}) {
      const int n = 1 + static_cast<int>(random() % 40);
      const int r = 1 + static_cast<int>(random() % 36);
      SCOPED_TRACE(testing::Message()
                   << "q " << q << ", fill " << fill << ", n " << n << ", r " << r);
      expect_plain_steps(test::random_system(q, n, r, 7, 8, fill, random), 600, random);
    }
  }
}

TEST_P(EvaluatorTest, StepsSystemsAtTheLimits) {
  std::mt19937_64 random(2);
  expect_plain_steps(test::random_system(251, 1, 1, kMaxVariables, 3, 125, random), 9, random);
  expect_plain_steps(test::random_system(251, 3, 2, 2, 700, 125, random), 9, random);
  expect_plain_steps(test::random_system(251, 130, 1, 2, 1, 125, random), 9, random);
  expect_plain_steps(test::random_system(251, kMaxVariables, kMaxVariables, 2, 1, 125, random), 9,
                     random);
}

TEST_P(EvaluatorTest, StepsDenseQuadraticSystems) {
  std::mt19937_64 random(3);
  expect_plain_steps(seeded_system("QUAD(2,70,33)", 1), 40, random);
  expect_plain_steps(seeded_system("QUAD(31,50,1)", 1), 40, random);
  // Every product near 2^16, and enough of them to pass 2^32.
  System system = test::random_system(251, 380, 2, 2, 1100, 250, random);
  for (std::uint16_t i = 0; i < 380; ++i) {
    for (std::uint16_t j = i; j < 380; ++j)
      system.polynomials.back().add_term(250, std::array{i, j});
  }
  Symbols x(380, 91);  // 91^2 = 249 modulo 251.
  Symbols expected;
  Symbols states = x;
  test::plain_step(system, x, expected);
  EXPECT_EQ(make(system)->advance(states, 1), expected);
  EXPECT_EQ(states, x);
}

TEST_P(EvaluatorTest, MakesTheSpecifiedKeystream) {
  for (const char* cipher : {kDefaultCipher.data(), "QUAD(2,40,9)", "SPELT(251,3,9,3,(4,2))"}) {
    SCOPED_TRACE(cipher);
    const System system = seeded_system(cipher, 0);
    constexpr std::uint64_t kFirst = (std::uint64_t{1} << 32) - 3;
    const std::string bytes = keystream_of(*make(system), kFirst, 70);
    ASSERT_EQ(bytes.size(), 70 * kSegmentBytes);
    for (const std::uint64_t index : {0, 3, 69}) {
      EXPECT_TRUE(bytes.substr(index * kSegmentBytes, kSegmentBytes) ==
                  test::plain_segment(system, kKey, kIv, kFirst + index));
    }
  }
}

TEST_P(EvaluatorTest, FillsSegmentsThatNeedMoreStepsThanUsual) {
  // Each step is one group, and its leading symbol is 30 in about half of them, which drops it.
  System system = seeded_system("SPELT(31,2,12,7,(5))", 0);
  Polynomial& leading = system.polynomials[12] = {15, Symbols(12), {}};
  leading.add_term(15, std::vector<std::uint16_t>(15, 0));
  const std::string bytes = keystream_of(*make(system), 0, 2);
  EXPECT_TRUE(bytes.substr(kSegmentBytes) == test::plain_segment(system, kKey, kIv, 1));

  leading = {30, Symbols(12), {}};
  EXPECT_TRUE(
      test::refuses([&] { keystream_of(*make(system), 0, 1); }, "this system", "far from uniform"));
}

INSTANTIATE_TEST_SUITE_P(All, EvaluatorTest,
                         testing::Values(Variant{"CpuBest"},
                                         Variant{"CpuAvx2", false, {}, HWY_AVX2},
                                         Variant{"CpuSse4", false, {}, HWY_SSE4},
                                         Variant{"GpuInterpreter", true},
                                         Variant{"GpuKernel", true, KernelStyle{}},
                                         Variant{"GpuKernelWithoutTensorCores", true,
                                                 KernelStyle{Grouping::kVariable, false}}),
                         [](const auto& variant) { return variant.param.name; });

class GpuKeystream : public testing::Test {
  void SetUp() override { test::need_gpu(); }
};

TEST_F(GpuKeystream, IsTheCpusOverSeveralLaunches) {
  const System system = seeded_system(kDefaultCipher, 0);
  const auto gpu = make_gpu_evaluator(0, system, KernelStyle{});
  const std::uint64_t segments = 2 * gpu->time_launch().streams + 1000;
  const std::string bytes = keystream_of(*gpu, 5, segments);
  ASSERT_EQ(bytes.size(), segments * kSegmentBytes);
  const auto cpu = make_cpu_evaluator(system);
  for (std::uint64_t end = segments; end > 4000; end -= 3989) {
    const std::string sample = keystream_of(*cpu, 5 + end - kCpuStreams, kCpuStreams);
    ASSERT_EQ(bytes.compare((end - kCpuStreams) * kSegmentBytes, sample.size(), sample), 0) << end;
  }
}

/// Pearson's statistic over the 256 byte values: 255 on average if they are uniform, give or
/// take 23.
double chi_square(std::string_view bytes) {
  std::vector<double> counts(256);
  for (const unsigned char byte : bytes) ++counts[byte];
  const double expected = static_cast<double>(bytes.size()) / 256;
  double sum = 0;
  for (const double count : counts) sum += (count - expected) * (count - expected) / expected;
  return sum;
}

TEST(Keystream, PassesAChiSquareTestThatFiveBitPackingFails) {
  const System system = seeded_system(kDefaultCipher, 0);
  const auto evaluator = make_cpu_evaluator(system);
  EXPECT_NEAR(chi_square(keystream_of(*evaluator, 0, 256)), 255, 90);

  std::mt19937_64 random(3);
  Symbols states(system.n * kCpuStreams);
  for (std::uint8_t& symbol : states) symbol = random() % 31;
  std::string plain;
  unsigned buffer = 0;
  int bits = 0;
  for (const unsigned symbol : evaluator->advance(states, 256)) {
    buffer = buffer << 5 | symbol;
    if ((bits += 5) >= 8) plain += static_cast<char>(buffer >> (bits -= 8));
  }
  EXPECT_GT(chi_square(plain), 10'000);
}

class IdleContext final : public TaskContext {
  double overrun() override { return -1; }
  std::optional<Bytes> news() override { return std::nullopt; }
  void hint(Bytes /*hint*/) override {}
};

TEST(SpeltEngine, AuditCatchesAGpuThatComputesWrongly) {
  const System system = seeded_system("SPELT(31,2,8,8,(4))", 0);
  System wrong = system;
  wrong.polynomials.back().constant = (wrong.polynomials.back().constant + 1) % 31;
  const auto run = [&](const System& on_gpu, std::optional<KeyBlock> key, const Bytes& task) {
    IdleContext context;
    spelt_engines(encode(spelt::Setup{system, key}),
                  [&](int, const System&, bool) { return make_cpu_evaluator(on_gpu); })(0)
        ->run(task, context);
  };
  EXPECT_NO_THROW(run(system, KeyBlock{}, encode(SegmentRange{7, 200})));
  EXPECT_THROW(run(wrong, KeyBlock{}, encode(SegmentRange{7, 200})), Fault);
  EXPECT_THROW(run(wrong, std::nullopt, encode(Trace{Symbols(8), 5, {}})), Fault);
}

}  // namespace
}  // namespace mohs::spelt
