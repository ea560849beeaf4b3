#include <random>
#include <thread>

#include "src/checkpoint/store.hpp"
#include "src/spelt/key.hpp"
#include "tests/cli/cli_fixture.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/shared_data.hpp"

namespace mohs::test {
namespace {

constexpr const char* kKey = "000102030405060708090a0b0c0d0e0f";
constexpr const char* kIv = "0001020304050607";

/// Too long for a first task to finish.
constexpr std::size_t kLongMessage = 8'000'000;

Words keyed(const Words& rest) { return Words{"spelt", "--key", kKey, "--iv", kIv} + rest; }

class Spelt : public CliTest {
 protected:
  /// Stops the job after its first progress, and leaves it unfinished in c.h5 and `out`.
  void stop_early(const Words& job) const {
    ASSERT_EQ(mohs(job + Words{"--checkpoint", "c.h5", "-o", "out", "--max-time", "1ms",
                               "--backend", "cpu", "--threads", "1", "--report", "report.json"})
                  .status,
              75);
  }

  double saved_bytes() const {
    const auto loaded = checkpoint::load(scratch.path("c.h5"));
    return loaded ? loaded->record.real("progress/done") : 0;
  }
};

class SpeltOn : public Spelt, public testing::WithParamInterface<std::string> {
  void SetUp() override {
    if (GetParam() == "cuda") need_gpu();
  }

 protected:
  static Words backend() { return {"--backend", GetParam(), "--threads", "1"}; }
};

TEST_P(SpeltOn, StepsASystemThatCanBeCheckedByHand) {
  // (1, 2) -> (2, 4) -> (4, 3) -> (3, 0).
  scratch.write("s.txt", "7 2 2\r\nx1\r\nx0*x1 + 2\r\nx0^2\r\n3*x0*x1*x1 + x1 + 6\r\n");
  scratch.write("x.txt", "1, 2");
  const Words job = Words{"spelt", "--system", "s.txt", "--state", "x.txt"} + backend();
  EXPECT_EQ(mohs(job + Words{"--steps", "4"}).out, "1 6\n4 1\n2 5\n2 6\n");
  EXPECT_EQ(mohs(job + Words{"--steps", "0"}).out, "");
  const std::string many = mohs(job + Words{"--steps", "10000"}, 2).out;
  EXPECT_EQ(std::ranges::count(many, '\n'), 10000);
  EXPECT_TRUE(many.starts_with("1 6\n4 1\n"));
}

TEST_P(SpeltOn, GivesTheDocumentedTestVectors) {
  const std::string manual = read_file(source_path("docs/spelt.md"));
  for (const Words& options :
       {Words{}, Words{"--offset", "1099511627770"}, Words{"--cipher", "QUAD(2,80,80)"}}) {
    const std::string bytes = mohs(keyed({"--bytes", "16"}) + options + backend()).out;
    EXPECT_EQ(bytes.size(), 16);
    EXPECT_TRUE(contains(manual, spelt::format_hex(bytes)));
  }
}

TEST_P(SpeltOn, GivesOneStreamForAnyRangeAndAnyRanks) {
  const std::string whole = mohs(keyed({"--bytes", "3000000", "--backend", "cpu"})).out;
  ASSERT_EQ(whole.size(), 3000000);
  EXPECT_TRUE(mohs(keyed({"--bytes", "2999999"}) + backend(), 3).out == whole.substr(0, 2999999));
  EXPECT_TRUE(mohs(keyed({"--bytes", "300000", "--offset", "4095"}) + backend()).out ==
              whole.substr(4095, 300000));
  const Outcome nothing = mohs(keyed({"--bytes", "0", "--offset", "5"}) + backend());
  EXPECT_EQ(nothing.status, 0);
  EXPECT_EQ(nothing.out, "");

  scratch.write("s.txt", mohs({"spelt", "--print-system"}).out);
  EXPECT_EQ(mohs(keyed({"--bytes", "99", "--system", "s.txt"}) + backend()).out,
            whole.substr(0, 99));
}

TEST_P(SpeltOn, SurvivesKillsWithNothingLostOrRepeated) {
  const Words job = keyed({"--bytes", "60000000"});
  const std::string whole = mohs(job).out;
  std::mt19937_64 random(1);
  int kills = 0;
  for (bool is_finished = false; !is_finished; ++kills) {
    const double before = saved_bytes();
    const Words start = kills % 2 == 0 ? job : Words{"resume", "c.h5", "--key", kKey};
    const Words options{"--checkpoint",
                        "c.h5",
                        "--checkpoint-every",
                        "1ms",
                        "-o",
                        "out",
                        "--threads",
                        "1",
                        "--backend",
                        kills % 2 == 0 ? "cpu" : GetParam()};
    Process process(mohs_command(start + options, 1 + static_cast<int>(random() % 3)),
                    scratch.path(""));
    process.wait_until([&] { return saved_bytes() > before; });
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 50'000));
    process.kill_all();
    const Outcome outcome = process.finish();
    is_finished = outcome.status == 0;
    ASSERT_TRUE(is_finished || outcome.status > 128) << outcome.err;
  }
  EXPECT_GT(kills, 1);
  EXPECT_TRUE(read("out") == whole);
}

INSTANTIATE_TEST_SUITE_P(All, SpeltOn, testing::Values("cpu", "cuda"), [](const auto& backend) {
  return backend.param == "cpu" ? "Cpu" : "Gpu";
});

TEST_F(Spelt, XorsFilesAndPipesAsRawBytes) {
  std::string message("\x1f\x8b\r\n\0", 5);
  message.resize(10'000, 'm');
  std::string expected = mohs(keyed({"--bytes", "10000"})).out;
  std::ranges::transform(expected, message, expected.begin(), std::bit_xor<>());
  scratch.write("message", message);
  scratch.write("key", std::string("\xef\xbb\xbf# Secret.\r\n") + kKey + "\r\n");
  EXPECT_TRUE(mohs({"spelt", "--key-file", "key", "--iv", kIv, "--xor", "message"}).out ==
              expected);
  EXPECT_TRUE(mohs(keyed({"--xor", "-"}), 2, expected).out == message);
}

TEST_F(Spelt, StoresNoKeyAndAsksForItAgain) {
  stop_early(keyed({"--bytes", "20000000"}));
  for (const char* file : {"c.h5", "report.json"}) {
    EXPECT_FALSE(contains(read(file), kKey));
    EXPECT_FALSE(contains(read(file), spelt::parse_hex(kKey).value()));
  }
  EXPECT_TRUE(is_refusal(mohs({"resume", "c.h5"}), "--key-file"));
  EXPECT_TRUE(is_refusal(mohs({"resume", "c.h5", "--key", std::string(32, '7')}), "not the key"));
  EXPECT_EQ(mohs({"resume", "c.h5", "--key", kKey}).status, 0);
  EXPECT_EQ(report()["bytes"], 20000000);
  EXPECT_LT(report()["this_run"]["bytes"], 20000000);
}

TEST_F(Spelt, RefusesToResumeIntoAChangedFile) {
  scratch.write("message", std::string(kLongMessage, 'm'));
  stop_early(keyed({"--xor", "message"}));
  const std::string part = read("out");
  for (const std::string& changed : {part.substr(1), std::string(part.size(), 'x')}) {
    scratch.write("out", changed);
    EXPECT_TRUE(is_refusal(mohs({"resume", "c.h5", "--key", kKey, "--quiet"}), "does not hold"));
    EXPECT_TRUE(read("out") == changed);
  }
  scratch.write("out", part);
  scratch.write("message", std::string(kLongMessage, 'n'));
  EXPECT_TRUE(is_refusal(mohs({"resume", "c.h5", "--key", kKey}), "has changed"));
}

TEST_F(Spelt, DestroysNoFileByMistake) {
  const std::string message(kLongMessage, 'm');
  std::filesystem::create_hard_link(scratch.write("message", message), scratch.path("link"));
  EXPECT_TRUE(is_refusal(mohs(keyed({"--xor", "message", "-o", "link"})), "both"));
  stop_early(keyed({"--xor", "message"}));
  EXPECT_TRUE(is_refusal(mohs({"resume", "c.h5", "--key", kKey, "--report", "message"}), "both"));
  scratch.write("constant.txt", "31 1 1\nx0\n30\n");
  const Words refused{"--bytes", "9", "--system", "constant.txt", "-o", "message", "--quiet"};
  EXPECT_TRUE(is_refusal(mohs(keyed(refused)), "far from uniform"));
  EXPECT_TRUE(read("message") == message);

  EXPECT_EQ(mohs(keyed({"--bytes", "9", "-o", "message"})).status, 0);
  EXPECT_EQ(read("message").size(), 9);
  EXPECT_EQ(mohs(keyed({"--bytes", "0", "-o", "message"})).status, 0);
  EXPECT_EQ(read("message"), "");
}

TEST_F(Spelt, ResumesSteps) {
  scratch.write("x.txt", "1 2 3 4 5 6 7 8");
  const Words job{"spelt",   "--cipher", "SPELT(31,3,8,3,(4,2))", "--state", "x.txt",
                  "--steps", "20000"};
  stop_early(job);
  EXPECT_EQ(mohs({"resume", "c.h5"}, 2).status, 0);
  EXPECT_TRUE(read("out") == mohs(job).out);
}

/// The fixtures must open for ever. Each was stopped part way.
TEST_F(Spelt, OpensFormat1) {
  const Words small{"--cipher", "SPELT(31,3,8,7,(4,2))"};
  scratch.write("x.txt", "1 2 3 4 5 6 7 8");
  const std::pair<std::string, Words> jobs[] = {
      {"spelt", keyed({"--bytes", "20000000"}) + small},
      {"spelt-steps", Words{"spelt", "--state", "x.txt", "--steps", "20000"} + small}};
  for (const auto& [name, job] : jobs) {
    const std::string whole = mohs(job).out;
    for (const Words& start : {job, Words{"resume", "c.h5", "--key", kKey}}) {
      const std::string path =
          scratch.write("c.h5", read_file(source_path("tests/fixtures/" + name + "-format1.h5")));
      scratch.write("out", whole.substr(0, checkpoint::load(path)->record.integer("output/bytes")));
      const Outcome outcome = mohs(start + Words{"--checkpoint", "c.h5", "-o", "out"});
      EXPECT_TRUE(contains(outcome.err, "resuming"));
      EXPECT_TRUE(read("out") == whole);
    }
  }
}

TEST_F(Spelt, NamesEachMistakeAndNeverTheKey) {
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"spelt"}, "--print-system"},
      {keyed({}), "--bytes"},
      {keyed({"--bytes", "1", "--steps", "1"}), "either"},
      {keyed({"--bytes", "-1"}), "--bytes"},
      {keyed({"--bytes", "1", "--checkpoint", "c.h5"}), "-o"},
      {keyed({"--xor", "-", "-o", "out", "--max-time", "1h"}), "pipe"},
      {keyed({"--xor", "missing"}), "missing"},
      {keyed({"--xor", "same", "-o", "same"}), "both"},
      {{"spelt", "--key", kKey, "--bytes", "1"}, "--iv"},
      {{"spelt", "--key", std::string(kKey) + "g", "--iv", kIv, "--bytes", "1"}, "--key"},
      {{"spelt", "--key", kIv, "--iv", kIv, "--bytes", "1"}, "16 to 32 bytes"},
      {{"spelt", std::string("--Key=") + kKey}, "--Key"},
      {{"spelt", "--key-file", kKey, "--iv", kIv, "--bytes", "1"}, "<hidden>"},
      {{"spelt", "--steps", "3"}, "--state"}};
  for (const auto& [arguments, cause] : mistakes) {
    const Outcome outcome = mohs(arguments);
    EXPECT_TRUE(is_refusal(outcome, cause));
    EXPECT_FALSE(contains(outcome.err, "0001020304"));
  }
}

TEST_F(Spelt, EndsWhenItsReaderGoes) {
  Words command{"bash", "-o", "pipefail", "-c", "\"$@\" | head -c 10", "bash"};
  const Outcome outcome =
      Process(command + mohs_command(keyed({"--bytes", "1000000000000"})), scratch.path(""))
          .finish();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out.size(), 10);
  EXPECT_TRUE(contains(outcome.err, "Broken pipe"));
}

}  // namespace
}  // namespace mohs::test
