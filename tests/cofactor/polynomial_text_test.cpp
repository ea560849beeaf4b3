#include "src/cofactor/polynomial_text.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <tuple>

#include "tests/support/input_error.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/shared_data.hpp"

namespace mohs::cofactor {
namespace {

using Sides = std::array<Polynomial, kSides>;
using StatedBounds = std::map<std::string, std::uint64_t>;

PolynomialFile parse(const std::string& text) { return parse_polynomials({"p", text}); }

/// Both sides vanish modulo n at one random point. Their contents are 1.
PolynomialPair random_pair(int degree0, int degree1, int bits, gmp_randclass& random) {
  PolynomialPair pair;
  pair.n = random.get_z_bits(bits) | mpz_class(1) << (bits - 1);
  const mpz_class root = random.get_z_range(pair.n);
  for (int side = 0; side < kSides; ++side) {
    Polynomial& f = pair.sides[side];
    f.resize(1 + (side == 0 ? degree0 : degree1));
    mpz_class content = 0;
    while (content != 1) {
      mpz_class value = 0;
      content = 0;
      for (std::size_t i = f.size() - 1; i > 0; --i) {
        f[i] = random.get_z_bits(bits) - pair.n / 2;
        value = (value + f[i]) * root % pair.n;
        content = gcd(content, f[i]);
      }
      f[0] = -value;
      content = gcd(content, f[0]);
    }
  }
  return pair;
}

TEST(PolynomialText, ReadsEverySpellingOfOnePair) {
  // 480 * 10^3 - 7 * 10 + 3 = 479933.
  const Sides expected = {Polynomial{-10, 1}, Polynomial{3, -7, 0, 480}};
  for (const char* text : {
           "n: 479933\nskew: 1.5\nc0: 3\nc1: -7\nc2: 0\nc3: 480\nY0: -10\nY1: 1\n",
           "# c3: 5\n\n  Y1=1\nc3 := +480 # top\n\tc1\t-7\nc0 = 3\nY0:-10\nN 479933",
           "479933\nname: a b\ntype: gnfs\nX0: 3\nX1: -0x7\nX3: 0x1e0\nY0: -010\nY1: 1\n",
           "n: 5\nc3: ?\nn: 479933\nc0: 3\nc1: -7\nX3: 480\nc9: 0\nY0: -10\nY1: 1\nA0: 5\n",
           "n: 479933\nc0: 6\nc1: -14\nc3: 960\nY0: -30\nY1: 3\nm: 11\n",
           "n:\u00a0479933\u00a0\nc0: 3\nc1: \u22127\nc3: 480\nm: 10\n",
           "n: 479933\npoly0: -10,1\npoly1: 3, -7 , 0,480, 0\nc0: ?\nY1: 7\n",
           "n: 479933\npoly0: x-10\npoly1: 480*x^3-7*x+3\n",
           "n: 479933\npoly0=-(10 - X)\npoly1: 3 + -7x + 0x^2 + 2^5*15*x**3\n",
           "n: 479933\npoly0: (x-5)^2 - x*(x-11) - 35\npoly1: x*(0x1e0*x*x - 7) + 3*x^0\n",
           "N 479933\nSKEW 1.00\nR0 -10\nR1 1\nA0 3\nA1 -7\nA2 0\nA3 480\n",
           "N 479933\nA3 480\nA1 -7\nA0 3\n\nR1 1\nR0 -10\nFRMAX 100\n\n2 1 0\nc1 5\n17\nA1 3\n",
       }) {
    const PolynomialFile file = parse(text);
    EXPECT_EQ(file.pair.n, 479933) << text;
    EXPECT_EQ(file.pair.sides, expected) << text;
    EXPECT_TRUE(file.bounds.empty()) << text;
  }
}

TEST(PolynomialText, KeepsSigns) {
  EXPECT_EQ(parse("n: 101\nY1: -2\nY0: 20\nc2: -1\nc0: -1\n").pair.sides,
            (Sides{Polynomial{10, -1}, Polynomial{-1, 0, -1}}));
}

TEST(PolynomialText, ReadsTheBoundsOfAJobFile) {
  const std::string pair = "n: 101\nm: 10\nc2: 1\nc0: 1\n";
  EXPECT_EQ(
      parse(pair + "rlim: 7\nalim: 1.5e6\nlpbr: 27\nlpba: 28\nmfbr: 54\nmfba: 84\n").bounds,
      (StatedBounds{
          {"lim0", 7}, {"lim1", 1500000}, {"lpb0", 27}, {"lpb1", 28}, {"mfb0", 54}, {"mfb1", 84}}));
  EXPECT_EQ(parse(pair + "lpba: 1\nlpba: 30\nalambda: 2.6\n").bounds, (StatedBounds{{"lpb1", 30}}));
}

TEST(PolynomialText, RoundTripsAllDegreesAndSeesAWrongCoefficient) {
  gmp_randclass random(gmp_randinit_mt);
  random.seed(1);
  for (int degree0 = 1; degree0 <= kMaxDegree; ++degree0) {
    for (int degree1 = 1; degree1 <= kMaxDegree; ++degree1) {
      PolynomialPair pair = random_pair(degree0, degree1, degree0 == degree1 ? 4096 : 90, random);
      const PolynomialPair copy = parse(format_polynomials(pair)).pair;
      EXPECT_EQ(copy.n, pair.n);
      EXPECT_EQ(copy.sides, pair.sides);
      pair.sides[degree0 % 2][0] += 1;
      EXPECT_TRUE(test::refuses([&] { parse(format_polynomials(pair)); }, "p:1:", "common root"));
    }
  }
}

TEST(PolynomialText, NamesTheLineOfEachMistake) {
  const std::string start = "n: 101\npoly0: x-10\npoly1: ";
  const std::tuple<std::string, const char*, const char*> files[] = {
      {"", "p:1:", "n is missing"},
      {"m: 10\nc1: 1\n", "p:2:", "n is missing"},
      {"# q = (7, 1, 1)\n-12 5 1 1\n", "p:2:", "'key: value'"},
      {"\nn: 1\nm: 10\nc1: 1\n", "p:2:", "at least 2"},
      {"n:\nm: 10\nc1: 1\n", "p:1:", "end of the line"},
      {"n: 101\nc2: 1\nc0: 1\n", "p:3:", "side 0 is missing"},
      {"N 101\nR0 -10\nR1 1\n", "p:3:", "side 1 is missing"},
      {"n: 101\npoly0: x-10\nc2: 1\nc0: 1\n", "p:2:", "side 1 is missing"},
      {"n: 101\nm: 10\npoly1: x^2+1\n", "p:3:", "side 0 is missing"},
      {"n: 101\nY0: -10\nc2: 1\nc0: 1\n", "p:2:", "side 0 is constant"},
      {"n: 101\nm: 10\nc2: 1.0\n", "p:3:", "'.0'"},
      {"n: 101\nm: 10\nc2: 1 000\n", "p:3:", "'000'"},
      {"n: 101\nm: 10\nc9: 1\nc0: 1\n", "p:3:", "limit of 8"},
      {"n: 101\nm: 10\nc99999999999: 1\n", "p:3:", "limit of 8"},
      {"n: 0x1" + std::string(1024, '0'), "p:1:", "4096 bits"},
      {"n: " + std::string(1000000, '7'), "p:1:", "characters"},
      {start + "x^2+2", "p:1:", "no common root"},
      {start + "x^2+1\npoly2: x+91", "p:4:", "more than two sides"},
      {start + "x-x", "p:3:", "side 1 is constant"},
      {start + "x^9+1", "p:3:", "limit of 8"},
      {start + "1,0,0,0,0,0,0,0,0,1", "p:3:", "limit of 8"},
      {start + "1,,1", "p:3:", "an integer"},
      {start + "1,0 1", "p:3:", "a comma"},
      {start + "y^2+1", "p:3:", "'y^2+1'"},
      {start + "x2+1", "p:3:", "'+', '-' or '*'"},
      {start + "x^-2", "p:3:", "an exponent"},
      {start + "x^99999999999999999999", "p:3:", "exponent is above"},
      {start + "x+(9^4096)^4096", "p:3:", "4096 bits"},
      {start + "(x+1", "p:3:", "')'"},
      {start + std::string(10000, '('), "p:3:", "nested"},
      {start + "x^2+1\nrlim:", "p:4:", "whole number"},
      {start + "x^2+1\nrlim: 20M", "p:4:", "'20M'"},
      {start + "x^2+1\nlpba: 30.5", "p:4:", "whole number"},
      {start + "x^2+1\nlpba: nan", "p:4:", "whole number"},
      {start + "x^2+1\nalim: 1e999", "p:4:", "whole number"},
      {start + "x^2+1\nmfba: -1", "p:4:", "whole number"}};
  for (const auto& file : files) {
    EXPECT_TRUE(
        test::refuses([&] { parse(std::get<0>(file)); }, std::get<1>(file), std::get<2>(file)))
        << std::get<0>(file).substr(0, 60);
  }
}

TEST(PolynomialText, ReadsAWindowsFileWithALongFactorBase) {
  std::string text = "\xEF\xBB\xBFN 101\r\nR0 -10\r\nR1 1\r\nA0 1\r\nA2 1\r\n\r\nFAMAX 9000000\r\n";
  while (text.size() < 5'000'000) text += "89543b 1f00d 2c0de\r\n";
  const test::ScratchDirectory scratch;
  EXPECT_EQ(format_polynomials(read_polynomials(scratch.write("msieve.fb", text)).pair),
            "n: 101\nY0: -10\nY1: 1\nc0: 1\nc1: 0\nc2: 1\n");
}

TEST(PolynomialText, ReadsTheSharedFiles) {
  const std::string root = test::shared_path("data/nfs/");
  if (!std::filesystem::exists(root)) GTEST_SKIP() << "no shared data";
  for (const auto& set : test::read_table(root + "index.tsv")) {
    EXPECT_EQ(read_polynomials(root + set.at("poly")).pair.sides[0].size(), 2U) << set.at("poly");
  }
  EXPECT_EQ(read_polynomials(root + "cofactor/rsa155.poly").bounds.at("mfb1"), 60U);
  const PolynomialPair cado = read_polynomials(root + "lanczos/c60.poly").pair;
  const PolynomialPair msieve = read_polynomials(root + "lanczos/c60.fb").pair;
  EXPECT_EQ(cado.sides[1].at(3), -2550302);
  EXPECT_EQ(msieve.n, cado.n);
  EXPECT_EQ(msieve.sides, cado.sides);
}

}  // namespace
}  // namespace mohs::cofactor
