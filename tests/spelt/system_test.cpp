#include <gtest/gtest.h>

#include "src/spelt/key.hpp"
#include "src/spelt/seeded_system.hpp"
#include "src/spelt/system_text.hpp"
#include "tests/spelt/reference.hpp"
#include "tests/support/input_error.hpp"

namespace mohs::spelt {
namespace {

TEST(Shake256, AgreesWithOpenSslAroundTheBlockSize) {
  std::mt19937_64 random(1);
  for (std::string input; input.size() < 300; input += static_cast<char>(random())) {
    Shake256 shake;
    for (const char byte : input) shake.absorb(byte);
    Symbols output(300);
    for (std::uint8_t& byte : output) byte = shake.squeeze();
    ASSERT_EQ(output, test::shake256(input, output.size())) << input.size();
  }
}

TEST(SeededSystem, HasTheTermsThatItsNameSays) {
  const System system = seeded_system(kDefaultCipher, 0);
  EXPECT_EQ(system.multiplications(), 192 * 240);
  EXPECT_EQ(seeded_system(" spelt(31, 4, 96, 96, (32, 16, 8))", 0), system);
  EXPECT_NE(seeded_system(kDefaultCipher, 1), system);
  // Three variables have just three products of two, and one of three.
  const std::string dense = format_system(seeded_system("SPELT(2,3,3,1,(3,1))", 5));
  for (const char* term : {"1*x0*x1 ", "1*x0*x2 ", "1*x1*x2 ", "1*x0*x1*x2"}) {
    EXPECT_NE(dense.find(term), std::string::npos) << term;
  }
}

TEST(SeededSystem, DrawsFromShakeInTheSpecifiedOrder) {
  Symbols drawn;
  for (const int byte : test::shake256("mohs spelt system QUAD(251,2,1) 7", 100)) {
    if (byte < 251) drawn.push_back(byte);
  }
  const Polynomial last = seeded_system("QUAD(251,2,1)", 7).polynomials.at(2);
  EXPECT_EQ(last.constant, drawn[12]);
  EXPECT_EQ(last.linear, (Symbols{drawn[13], drawn[14]}));
  EXPECT_EQ(last.terms, (std::vector<std::uint16_t>{2, drawn[15], 0, 0, 2, drawn[16], 0, 1, 2,
                                                    drawn[17], 1, 1}));
}

TEST(SeededSystem, RefusesBadNamesAtOnce) {
  const std::pair<const char*, const char*> names[] = {{"AES", "not of the form"},
                                                       {"QUAD(256,20,20)", "prime"},
                                                       {"QUAD(2,513,1)", "from 1 to 512"},
                                                       {"QUAD(251,512,512)", "too many terms"},
                                                       {"SPELT(31,4,9,9,(1,1))", "each degree"},
                                                       {"SPELT(31,2,4,4,(7))", "than there are"}};
  for (const auto& name : names) {
    EXPECT_TRUE(test::refuses([&] { seeded_system(name.first, 0); }, "the cipher", name.second));
  }
}

TEST(SystemText, RoundTrips) {
  std::mt19937_64 random(2);
  for (const int q : {2, 31, 251}) {
    const System system = test::random_system(q, 5, 3, 9, 6, 0, random);
    EXPECT_EQ(parse_system({"s", format_system(system)}), system);
  }
}

TEST(SystemText, ReadsWhatPeopleWrite) {
  const System system =
      parse_system({"s",
                    "# A system.\n\n31, 3, 1\n"
                    "7*x2*x0*x1 + 29*x1 + 3\n"
                    "\t-x2^2 - 1 + x[0]**2 * x_1*2 // comment\n"
                    "0,\n"
                    "62*x0*x1 + 5x1 + x1 + -1 + 310000000000000000000002 + x0^0"});
  EXPECT_EQ(format_system(system),
            "31 3 1\n7*x0*x1*x2 + 29*x1 + 3\n30*x2^2 + 2*x0^2*x1 + 30\n0\n6*x1 + 2\n");
}

TEST(SystemText, NamesTheLineOfEachMistake) {
  const std::tuple<const char*, const char*, const char*> files[] = {
      {"", "s:1:", "empty"},
      {"32 1 1\n", "s:1:", "prime"},
      {"31 99999999999 1\n", "s:1:", "from 1 to 512"},
      {"31 1\n", "s:1:", "r of the header"},
      {"31 2 1\nx0\nx2\n0\n", "s:3:", "from 0 to 1"},
      {"31 1 1\nx0 x0\n0\n", "s:2:", "'+', '-' or '*'"},
      {"31 1 1\n1.5*x0\n0\n", "s:2:", "'.5*x0'"},
      {"31 1 1\nx0 +\n0\n", "s:2:", "end of the line"},
      {"31 1 1\ny\n0\n", "s:2:", "such as x0"},
      {"31 1 1\nx0^512*x0\n0\n", "s:2:", "degree"},
      {"31 1 1\nx0\n", "s:2:", "after 1 of"},
      {"31 1 1\nx0\nx0\n\nx0\n", "s:5:", "more than"}};
  for (const auto& file : files) {
    EXPECT_TRUE(test::refuses(
        [&] {
          parse_system({"s", std::get<0>(file)});
        },
        std::get<1>(file), std::get<2>(file)));
  }
}

TEST(StateText, TakesNumbersInAnyLayout) {
  const System system{31, 3, 1, {}};
  for (const char* text :
       {"1 30 0", "[1, -1, 31]\n", "# x\n1\n30\n\n0", "(1,\t30,\n0,)", "1;30;0"}) {
    EXPECT_EQ(parse_state({"x", text}, system), (Symbols{1, 30, 0})) << text;
  }
  for (const char* text : {"1 2", "1 2 3 4", "1,,2,3", "1 2 3.5", "1 2 three", "1-2 3"}) {
    EXPECT_TRUE(test::refuses([&] { parse_state({"x", text}, system); }, "x:1:", "")) << text;
  }
}

TEST(Key, IsReadAsHexAndCheckedForLength) {
  EXPECT_EQ(parse_hex("0x00 Ff:1a"), std::string("\0\xff\x1a", 3));
  EXPECT_FALSE(parse_hex("abc"));
  EXPECT_FALSE(parse_hex("zz"));
  EXPECT_THROW(key_block(Bytes(15, 'k'), Bytes(8, 'i')), InputError);
  EXPECT_THROW(key_block(Bytes(33, 'k'), Bytes(8, 'i')), InputError);
  EXPECT_THROW(key_block(Bytes(16, 'k'), Bytes(7, 'i')), InputError);
  EXPECT_THROW(key_block(Bytes(16, 'k'), Bytes(17, 'i')), InputError);
  EXPECT_NE(check_value(key_block(Bytes(16, '\0'), Bytes(8, '\0'))),
            check_value(key_block(Bytes(17, '\0'), Bytes(8, '\0'))));
}

}  // namespace
}  // namespace mohs::spelt
