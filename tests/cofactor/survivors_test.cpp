#include <fmt/core.h>
#include <gtest/gtest.h>
#include <zlib.h>

#include <random>

#include "src/cofactor/survivors/batcher.hpp"
#include "src/cofactor/survivors/feed.hpp"
#include "tests/support/factoring.hpp"
#include "tests/support/input_error.hpp"
#include "tests/support/scratch.hpp"

namespace mohs::cofactor {
namespace {

/// Each survivor as "a b q side cofactor0 cofactor1;", and then the first bad line's cause.
std::string parsed_once(std::string_view text) {
  Batcher batcher({{{0, 30, 60}, {0, 30, 90}}});
  Place place;
  batcher.read(text, place, SIZE_MAX);
  std::string all;
  for (std::size_t i = 0; i < batcher.batch().size(); ++i) {
    const Pair& pair = batcher.batch().pairs()[i];
    const Cofactors cofactors = batcher.batch().cofactors(i);
    all += fmt::format("{} {} {} {} {} {};", pair.a, pair.b, pair.q, pair.q_side,
                       cofactors[0].get_str(), cofactors[1].get_str());
  }
  return batcher.bad_lines().empty() ? all : all + batcher.bad_lines().front().cause;
}

/// Only lines that are far enough from the end can take the short cut.
std::string parsed(const std::string& text) {
  std::string all = parsed_once(text);
  EXPECT_EQ(parsed_once(text + std::string(500, '\n')), all);
  return all;
}

TEST(Syntax, TheShortCutAgreesOnDamagedLines) {
  std::mt19937_64 random(1);
  const std::string_view bytes("0123456789 ,\t-+#/:\n\xB0\xFF\0", 22);
  int accepted = 0;
  for (int i = 0; i < 50000; ++i) {
    std::string line = "-922337203685477580 1844674407370955161 1 7922816251426433759354395033";
    for (int edits = 1 + i % 3; edits > 0; --edits) {
      line.replace(random() % line.size(), random() % 2, 1, bytes[random() % bytes.size()]);
    }
    accepted += parsed(line).ends_with(';') ? 1 : 0;
    ASSERT_FALSE(HasFailure()) << line;
  }
  EXPECT_GT(accepted, 5000);
}

TEST(Syntax, TakesEveryUsualSpelling) {
  for (const char* line :
       {"-5 3 7 11", "  -5\t3   7 11  ", "-5,3,7,11", "\xEF\xBB\xBF-5 3 7 11", "-5, 3, 7, 11,",
        "-05 +3 007 +11 # q = (1, 2, 3)", "\n# note\n \n-5 3 7 11#x\n"}) {
    EXPECT_EQ(parsed(line), "-5 3 0 0 7 11;") << line;
  }
  EXPECT_EQ(parsed("#q=(9,2,1)\n1,2\n  # q = ( 11 , 3 , 0 ) late\n3 4 0 0\n"),
            "1 2 9 1 0 0;3 4 11 0 0 0;");
  EXPECT_EQ(parsed("-9223372036854775808 18446744073709551615"),
            "-9223372036854775808 18446744073709551615 0 0 0 0;");
}

TEST(Syntax, ReadsCofactorsOfEveryLength) {
  test::Numbers numbers(1);
  for (int bits = 1; bits < 700; ++bits) {
    const std::string cofactors =
        numbers.odd(bits).get_str() + ' ' + mpz_class((mpz_class(1) << bits) - bits % 2).get_str();
    ASSERT_EQ(parsed("1 1 " + cofactors), "1 1 0 0 " + cofactors + ';');
  }
}

TEST(Syntax, NamesEachMistake) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"5", "has 1 field"},
      {"5 3 7", "has 3 fields"},
      {"5 3 7 11 13", "has 5 fields"},
      {"5,,3,7", "b = ''"},
      {"5,3:2,3:7", "has 3 fields"},
      {"9223372036854775808 1", "a = '9223372036854775808'"},
      {"+-5 1", "a = '+-5'"},
      {"5.0 1", "a = '5.0'"},
      {"5 0", "b = '0'"},
      {"5 -3", "b = '-3'"},
      {"5 3 -7 11", "cofactor '-7'"},
      {"5 3 7 1234567:90123456", "cofactor '1234567:9"},
      {"5 3 7 123456789012345/", "cofactor '123456789"},
      {"5 3 7 1234567\xB9", "\\xb9"},
      {"5 3 7 " + std::string(kMaxLineBytes, '1'), "longer than"},
      {"# q = (7, 1)", "header"},
      {"# q = (7, 1, 2)", "header"},
      {"# q = (0, 1, 1)", "header"},
      {"# q = (18446744073709551616, 1, 1)", "header"}};
  for (const auto& [line, cause] : mistakes) {
    EXPECT_NE(parsed(line).find(cause), std::string::npos) << parsed(line);
  }
}

class FeedTest : public testing::Test {
 protected:
  static std::vector<Excerpt> drain(const Source& source, std::uint64_t file = 0,
                                    std::uint64_t lines = 0) {
    std::mt19937_64 random(lines);
    Feed feed(source, file, lines);
    std::vector<Excerpt> excerpts;
    while (!feed.has_ended()) {
      feed.check();
      if (auto excerpt = feed.take(1 + random() % (1 << random() % 20)))
        excerpts.push_back(*excerpt);
    }
    return excerpts;
  }

  std::string write_gzip(const std::string& name, const std::string& text) const {
    gzFile file = gzopen(scratch.path(name).c_str(), "wb1");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return scratch.path(name);
  }

  test::ScratchDirectory scratch;
};

TEST_F(FeedTest, GivesEachLineOnceWithItsPlaceFromAnyStart) {
  constexpr std::uint64_t kLines = 60000;
  constexpr std::uint64_t kLinesOfHeader = 7001;
  const auto line = [](std::uint64_t i) {
    return i % kLinesOfHeader == 1 ? fmt::format("# q = ({}, 1, 1)", i)
                                   : fmt::format("{} 1 # a", i);
  };
  std::string plain;
  std::string windows = "\xEF\xBB\xBF";
  for (std::uint64_t i = 0; i < kLines; ++i) {
    plain += line(i) + '\n';
    windows += line(i) + (i + 1 < kLines ? "\r\n" : "");
  }
  const Source source{
      {scratch.write("a", plain), scratch.write("b", windows), write_gzip("c", plain)}, ""};

  for (const std::uint64_t start : {0UL, 1UL, 31234UL, kLines - 1, kLines + 45678}) {
    std::uint64_t at = start;
    for (const Excerpt& excerpt : drain(source, start / kLines, start % kLines)) {
      const std::uint64_t lines = excerpt.start.lines;
      ASSERT_EQ(excerpt.start.file * kLines + lines, at);
      ASSERT_EQ(excerpt.start.header.q,
                lines < 2 ? 0 : (lines - 2) / kLinesOfHeader * kLinesOfHeader + 1);
      for (const std::string& text : test::lines_of(excerpt.text)) {
        ASSERT_EQ(text, line(at++ % kLines));
      }
    }
    EXPECT_EQ(at, 3 * kLines);
  }
  EXPECT_TRUE(test::refuses([&] { drain(source, 0, kLines + 1); }, source.paths[0], "has changed"));
}

TEST_F(FeedTest, MarksTheEndThatAKilledSieverLeaves) {
  const auto defect = [&](const std::string& content) {
    return drain({{scratch.write("in", content)}, ""}).back().ending.defect;
  };
  EXPECT_EQ(defect("1 2 3 4\n5 6 7 8"), "");
  EXPECT_EQ(defect("1 2\n5 6"), "");
  EXPECT_EQ(defect(""), "");
  EXPECT_NE(defect("1 2 3 4\n5 6").find("cut short"), std::string::npos);
  const std::string gzip = test::read_file(write_gzip("whole", "1 2 3 4\n5 6 7 8\n"));
  EXPECT_EQ(defect(gzip.substr(0, gzip.size() - 10)), "the gzip data is truncated");
}

TEST_F(FeedTest, FollowsToTheEndOfAKilledSieverButNotPastAGap) {
  for (const char* name : {"s.0", "s.1.part", "s.2", "s.done"}) scratch.write(name, name);
  const Source source{{}, scratch.path("s")};
  std::string text;
  for (const Excerpt& excerpt : drain(source)) text += excerpt.text;
  EXPECT_EQ(text, "s.0\ns.1.part\ns.2\n");
  scratch.write("s.4", "");
  EXPECT_TRUE(test::refuses([&] { drain(source); }, scratch.path("s.3"), "missing"));
}

TEST_F(FeedTest, HoldsLittleOfAnEndlessLine) {
  std::string text;
  const std::string content = "#" + std::string(1 << 22, 'x') + "\n1 2\n";
  for (const Excerpt& excerpt : drain({{scratch.write("in", content)}, ""})) text += excerpt.text;
  EXPECT_LT(text.size(), 1U << 20);
  EXPECT_EQ(parsed(text), "1 2 0 0 0 0;");
}

}  // namespace
}  // namespace mohs::cofactor
