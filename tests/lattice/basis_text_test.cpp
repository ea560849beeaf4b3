#include "src/lattice/basis_text.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "tests/support/scratch.hpp"

namespace mohs::lattice {
namespace {

Basis parse(const std::string& text) { return parse_basis({"b.txt", text}); }

void expect_all_read_as(const Basis& expected, std::initializer_list<const char*> texts) {
  for (const char* text : texts) {
    SCOPED_TRACE(text);
    EXPECT_EQ(parse(text), expected);
  }
}

Basis sample() { return {{1, -2, 0}, {30, 4, 5}}; }

TEST(BasisText, ReadsFplll) {
  expect_all_read_as(sample(), {
                                   "[[1 -2 0 ]\n[30 4 5 ]\n]\n",
                                   "[[1 -2 0][30 4 5]]",
                                   "[\n[1 -2\n0]\n\n[30\n4 5]]",
                                   "[  1 -2 0 ]\n[ 30  4 5 ]\n",
                               });
}

TEST(BasisText, ReadsSage) {
  expect_all_read_as(sample(), {
                                   "[ 1 -2  0]\n[30  4  5]",
                                   "[ 1 -2\n  0]\n[30  4\n  5]",
                                   "[ 1 -2| 0]\n[-----+--]\n[30  4| 5]",
                                   "matrix(ZZ, [[1, -2, 0], [30, 4, 5]])",
                                   "B = Matrix([(1, -2, 0), (30, 4, 5)])",
                                   "[\n(1, -2, 0),\n(30, 4, 5)\n]",
                               });
}

TEST(BasisText, ReadsPariAndMathematica) {
  expect_all_read_as(sample(), {
                                   "[1,-2,0;30,4,5]",
                                   "B=Mat([1, -2, 0; 30, 4, 5]); \\\\ two rows",
                                   "%1 = \n[ 1 -2 0]\n\n[30  4 5]\n\n",
                                   "[1 -2 0;\n 30 4 5;]",
                                   "B := {{1, -2, 0}, {30, 4, 5}};",
                               });
}

TEST(BasisText, ReadsPythonAndNumpy) {
  expect_all_read_as(sample(), {
                                   "[[1, -2, 0,],\n [30, 4, 5],\n]",
                                   "[['1', '-2', '0'], ['30', '4', '5']]",
                                   "[[np.int64(1), np.int64(-2), 0], [mpz(30), 4, 5]]",
                                   "[[ 1. -2.\n  -0.]\n [30.  4.\n   5.]]",
                                   "array([[1, -2, 0],\n       [30, 4, 5]], dtype=object)",
                                   "np.array([[1, -2, 0], [30, 4, 5]], dtype=np.int64)",
                                   "1.0e+00 -2.0e+00 0.0e+00\n3.000000000000000000e+01 4 5\n",
                               });
}

TEST(BasisText, ReadsPlainRows) {
  expect_all_read_as(sample(), {
                                   "1 -2 0\n30 4 5",
                                   "\n 1\t-2\t0\t\n\n30 4\t5\n\n",
                                   "1,-2,0\n30, 4, 5\n",
                                   "1;-2;0\n30;4;5\n",
                                   "1,-2,0,,\n,,,,\n30,4,5,,\n",
                                   "\"1\",\"-2\",\"0\"\n\" 30 \",\"4\",\"5\"\n",
                                   "1,-2,0;\n30,4,5;\n",
                                   "1 -2 0; 30 4 5\n",
                                   "sep=;\n1;-2;0\n30;4;5\n",
                                   "# it's [a]\n1 -2 0# first\n// 7 7 7\n30 4 5// last",
                                   "+1\u00A0\u22122\u202F0\n030 004 5",
                               });
}

TEST(BasisText, ReadsThinShapes) {
  expect_all_read_as({{5}}, {"5", "5;", "[5]", "[[5]]", "Mat(5)", "[(5,)]"});
  expect_all_read_as({{1, 2}}, {"1 2", "1,2", "[1 2]", "(1,\n2)", "[[1\n2]]", "Mat([1, 2])"});
  expect_all_read_as({{1}, {2}}, {"1\n2", "[1;2]", "[1]\n[2]", "[[1],[2]]"});
}

TEST(BasisText, ReadsFloatsThatAreCertainlyIntegers) {
  EXPECT_EQ(parse("3.0e+00 1e6 1.000000000000000000e+03 2.5e6 1.5e+03 1200e-2 0e999999999"),
            (Basis{{3, 1000000, 1000, 2500000, 1500, 12, 0}}));
  EXPECT_EQ(parse("[[1.e+08 1.23456789e+08]]"), (Basis{{100000000, 123456789}}));
  EXPECT_EQ(parse("-9.007199254740991000e+15"), (Basis{{mpz_class("-9007199254740991")}}));
  EXPECT_EQ(parse("1e30"), (Basis{{mpz_class("1" + std::string(30, '0'))}}));
}

TEST(BasisText, ReadsUpToTheLimits) {
  const std::string longest(kMaxEntryDigits, '7');
  EXPECT_TRUE(parse("00" + longest) == Basis{{mpz_class(longest)}});
  const Basis tall(kMaxRows, Vector{1});
  const Basis wide{Vector(kMaxColumns, 1)};
  EXPECT_TRUE(parse(format_basis(tall)) == tall);
  EXPECT_TRUE(parse(format_basis(wide)) == wide);
}

TEST(BasisText, ReadsAFileFromWindows) {
  const test::ScratchDirectory scratch;
  EXPECT_EQ(read_basis(scratch.write("b.csv", "\xEF\xBB\xBF+1,-2,0\r\n30,4,5\r\n")), sample());
}

struct Style {
  const char* opening;
  const char* between_entries;
  const char* between_rows;
  const char* closing;
};

std::string written(const Basis& basis, const Style& style) {
  std::string text = style.opening;
  for (std::size_t i = 0; i < basis.size(); ++i) {
    if (i > 0) text += style.between_rows;
    for (std::size_t j = 0; j < basis[i].size(); ++j) {
      if (j > 0) text += style.between_entries;
      text += basis[i][j].get_str();
    }
  }
  return text + style.closing;
}

TEST(BasisText, RandomMatricesSurviveEveryStyle) {
  constexpr Style kStyles[] = {{"", " ", "\n", ""},          {"", "\t", "\n", "\n"},
                               {"", ",", ",\n", "\n"},       {"[", " ", "]\n[", "]"},
                               {"[", ", ", "; ", "]"},       {"{{", ",", "},{", "}}"},
                               {"[[", "\n", "]\n[", "]]\n"}, {"matrix([(", ",", "),(", ")])"}};
  std::mt19937_64 engine(20);
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t rows = 1 + engine() % 6;
    Basis basis(rows, Vector(1 + engine() % 6));
    for (Vector& row : basis) {
      for (mpz_class& entry : row) {
        entry = static_cast<int>(engine() % 2001) - 1000;
        if (engine() % 4 == 0) entry <<= engine() % 5000;
      }
    }
    ASSERT_EQ(parse(format_basis(basis)), basis);
    for (const Style& style : kStyles) ASSERT_EQ(parse(written(basis, style)), basis);
  }
}

TEST(BasisText, Formats) {
  EXPECT_EQ(format_vector({1, -2, 0}), "[1 -2 0]");
  EXPECT_EQ(format_basis(sample()), "[[1 -2 0]\n[30 4 5]\n]\n");
}

TEST(BasisText, Transposes) {
  EXPECT_EQ(transposed(sample()), (Basis{{1, 30}, {-2, 4}, {0, 5}}));
  EXPECT_TRUE(transposed({}).empty());
}

TEST(ExactInteger, TakesEveryDigitAsWritten) {
  EXPECT_EQ(parse_exact_integer("4.43e6"), mpz_class(4430000));
  EXPECT_EQ(parse_exact_integer("-010"), mpz_class(-10));
  EXPECT_EQ(parse_exact_integer(".05E2"), mpz_class(5));
  EXPECT_EQ(parse_exact_integer("1.25e+20"), mpz_class("125000000000000000000"));
}

TEST(ExactInteger, RefusesEverythingElse) {
  for (const char* text : {"", "-", ".", "e5", "1e", "1e+", "1.5", "1e-1", "4.4301e3", "0x10", "1 ",
                           "--1", "1,000", "nan", "1e100000", "1e99999999999999999999999"}) {
    EXPECT_FALSE(parse_exact_integer(text)) << text;
  }
}

}  // namespace
}  // namespace mohs::lattice
