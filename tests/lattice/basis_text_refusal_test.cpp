#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "src/lattice/basis_text.hpp"
#include "tests/support/input_error.hpp"

namespace mohs::lattice {
namespace {

testing::AssertionResult is_refused(const std::string& text, int line, std::string_view cause) {
  return test::refuses(
      [&] {
        parse_basis({"b.txt", text});
      },
      fmt::format("b.txt:{}: ", line), cause);
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

TEST(BasisRefusal, NoEntries) {
  for (const char* text : {"", " \n\n", "# nothing\n", ",,\n", "B =", "matrix()"}) {
    EXPECT_TRUE(is_refused(text, 1, "empty")) << text;
  }
  for (const char* text : {"[]", "[[]]", "[;]", "[1;;2]", "[[1] []]"}) {
    EXPECT_TRUE(is_refused(text, 1, "no entries")) << text;
  }
}

TEST(BasisRefusal, RaggedRows) {
  EXPECT_TRUE(is_refused("[[1 2]\n\n[3 4 5]]", 3, "row 2 has 3 entries, but row 1 has 2"));
  EXPECT_TRUE(is_refused("1,2\n3,4\n5,\n", 3, "row 3 has 1 entry, but row 1 has 2"));
}

TEST(BasisRefusal, NonIntegers) {
  for (const std::string word :
       {"1.5", "1/2", "7//2", "2^10", "0x1F", "nan", "-", "1e-3", "1-2", "#N/A", "\"1"}) {
    EXPECT_TRUE(is_refused("1 2\n" + word + " 4", 2, "'" + word + "' is not an integer"));
  }
  EXPECT_TRUE(is_refused("\"1,234\",5", 1, "'1,234' is not an integer"));
  EXPECT_TRUE(is_refused("x,y\n1,2", 1, "start it with #"));
  EXPECT_TRUE(is_refused("1\u200B2", 1, "'1\\xe2\\x80\\x8b2'"));
  EXPECT_TRUE(is_refused(repeated("z", 9999), 1, "'" + repeated("z", 30) + "...'"));
}

TEST(BasisRefusal, EmptyFields) {
  for (const char* text : {"1,,2", ",1,2", "1;;2\n1;2;3", "1,\"\",2", "[1,,2]", "[[,1]]"}) {
    EXPECT_TRUE(is_refused(text, 1, "empty field")) << text;
  }
}

TEST(BasisRefusal, FloatsThatMayHaveLostDigits) {
  for (const char* text :
       {"9.007199254740992000e+15", "9007199254740992.0", "[[1.23456789e+12]]", "[[1.e+09]]",
        "1.23457e+06", "1e+06", "1.23457E+11", "1.23457e6", "1.00000000000000e20"}) {
    EXPECT_TRUE(is_refused(text, 1, "fmt='%d'")) << text;
  }
}

TEST(BasisRefusal, AbbreviatedPrints) {
  EXPECT_TRUE(is_refused("[[1 0 ... 0 0]\n ...\n [0 0 ... 0 1]]", 1, "a.tolist()"));
  EXPECT_TRUE(is_refused("array([[1, 0],\n ...,\n [0, 1]])", 2, "a.tolist()"));
  EXPECT_TRUE(is_refused("40 x 40 dense matrix over Integer Ring", 1, "print(B.str())"));
}

TEST(BasisRefusal, AmbiguousSeparators) {
  for (const char* text : {"1;2;3", "1,2;3,4", "1,0;2,0\n3,0;4,0", "1,000 2,000", "[1,000 2,000]",
                           "1 000;2 000", "1 2;3 4\n5 6;7 8", "1\u00A0234\t5\n6\t7\u00A0890"}) {
    EXPECT_TRUE(is_refused(text, 1, "ambiguous")) << text;
  }
  EXPECT_TRUE(is_refused("[1 2\n 3 4]", 2, "ambiguous line break"));
}

TEST(BasisRefusal, BrokenBrackets) {
  EXPECT_TRUE(is_refused("[[1 2]\n[3 4]\n\n", 2, "truncated"));
  EXPECT_TRUE(is_refused("[[1 2]\n[3 4)]", 2, "')' found where ']' should close '['"));
  EXPECT_TRUE(is_refused("[1 2]\n[3 4]]", 2, "never opened"));
  EXPECT_TRUE(is_refused("[[1 2\n[3 4]]", 2, "not closed"));
  EXPECT_TRUE(is_refused("1 2]\n[3 4]]", 1, "unexpected ']'"));
  EXPECT_TRUE(is_refused(repeated("[", 1'000'000), 1, "nested too deeply"));
}

TEST(BasisRefusal, EveryTruncationOfANestedMatrix) {
  const std::string text = "[[10 -20] [30 40]]";
  for (std::size_t length = 0; length < text.size(); ++length) {
    EXPECT_TRUE(is_refused(text.substr(0, length), 1, "")) << length;
  }
}

TEST(BasisRefusal, DataAfterTheMatrix) {
  for (const char* text : {"[[1 0] [0 1]]\n[5 6]", "[1,0;0,1]\n[5,6]", "[1 0] [0 1]\n(5, 6)",
                           "[[1 0]]\n5 6", "1 0\n[5 6]"}) {
    EXPECT_TRUE(is_refused(text, 2, "CVP target")) << text;
  }
}

TEST(BasisRefusal, ExpressionsThatChangeTheMatrix) {
  EXPECT_TRUE(is_refused("[1,2;3,4]~", 1, "after the end of the matrix"));
  EXPECT_TRUE(is_refused("matrix(ZZ, 2, 2, [1, 2, 3, 4])", 1, "list of rows"));
  EXPECT_TRUE(is_refused("matrix(GF(7), [[1, 2]])", 1, "list of rows"));
  EXPECT_TRUE(is_refused("diagonal_matrix([2, 3])", 1, "not an integer"));
}

TEST(BasisRefusal, InputPastTheLimits) {
  EXPECT_TRUE(is_refused(repeated("1\n", kMaxRows + 1), 4097, "more rows than the limit of 4096"));
  EXPECT_TRUE(is_refused(repeated("1 ", kMaxColumns + 1), 1, "columns than the limit of 4096"));
  EXPECT_TRUE(is_refused(repeated("1", kMaxEntryDigits + 1), 1, "limit of 100000"));
  EXPECT_TRUE(is_refused("1e999999999", 1, "limit of 100000"));
  EXPECT_TRUE(is_refused(repeated("1e99999\n", 200), 101, "exponents expand past the limit"));
}

TEST(BasisRefusal, RandomTextGivesARectangleOrAnInputError) {
  constexpr const char* kPieces[] = {"[", "[",  "]",   "]", "(",    ")",  ",",   ";",  " ",
                                     " ", "\n", "1",   "2", "-3",   "e",  ".",   "\"", "#",
                                     "=", "--", "Mat", "x", "mpz(", "ZZ", "\xE2"};
  std::mt19937_64 engine(21);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (auto count = engine() % 10; count > 0; --count) {
      text += kPieces[engine() % std::size(kPieces)];
    }
    try {
      const Basis basis = parse_basis({"b.txt", text});
      ASSERT_FALSE(basis.empty() || basis.front().empty()) << text;
      for (const Vector& row : basis) ASSERT_EQ(row.size(), basis.front().size()) << text;
    } catch (const InputError& error) {
      ASSERT_TRUE(std::string_view(error.what()).starts_with("b.txt:")) << text;
    }
  }
}

}  // namespace
}  // namespace mohs::lattice
