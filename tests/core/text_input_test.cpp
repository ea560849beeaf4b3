#include "src/core/text_input.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>
#include <zlib.h>

#include <random>
#include <string>

#include "tests/support/input_error.hpp"
#include "tests/support/scratch.hpp"

namespace mohs {
namespace {

using namespace std::string_literals;
using test::refuses;

constexpr std::size_t kLimit = std::size_t{1} << 20;

class TextInput : public testing::Test {
 protected:
  std::string text_of(std::string_view bytes) const {
    return read_text(scratch_.write("input", bytes), kLimit).text;
  }

  testing::AssertionResult is_refused(std::string_view bytes, std::string_view cause) const {
    return refuses([&] { text_of(bytes); }, scratch_.path("input") + ":", cause);
  }

  std::string gzipped(std::string_view text) const {
    const std::string path = scratch_.path("packed.gz");
    gzFile file = gzopen(path.c_str(), "wb");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return test::read_file(path);
  }

  test::ScratchDirectory scratch_;
};

TEST_F(TextInput, KeepsCleanText) {
  const std::string path = scratch_.write("a.txt", "1\t2\n\n3 4");
  const TextFile file = read_text(path, kLimit);
  EXPECT_EQ(file.name, path);
  EXPECT_EQ(file.text, "1\t2\n\n3 4");
  EXPECT_EQ(text_of(""), "");
  EXPECT_EQ(text_of("# Latin-1: caf\xE9"), "# Latin-1: caf\xE9");
}

TEST_F(TextInput, NormalisesLineEndsAndMarks) {
  EXPECT_EQ(text_of("a\r\nb\rc\n\r\n\rd\r"), "a\nb\nc\n\n\nd\n");
  EXPECT_EQ(text_of("\xEF\xBB\xBFx\r\n\x1A"), "x\n");
}

TEST_F(TextInput, ConvertsUtf16) {
  const std::string expected = "x\n\u00A0\u2212\U0001F600";
  EXPECT_EQ(text_of("\xFF\xFEx\0\r\0\n\0\xA0\0\x12\x22\x3D\xD8\0\xDE"s), expected);
  EXPECT_EQ(text_of("\xFE\xFF\0x\0\r\0\n\0\xA0\x22\x12\xD8\x3D\xDE\0"s), expected);
  EXPECT_TRUE(is_refused("\xFF\xFEx\0y"s, "UTF-16"));
  EXPECT_TRUE(is_refused("\xFF\xFE\x3D\xD8", "UTF-16"));
  EXPECT_TRUE(is_refused("\xFF\xFE\x01\xDE", "UTF-16"));
}

TEST_F(TextInput, Gunzips) {
  EXPECT_EQ(text_of(gzipped("\xEF\xBB\xBFx\r\n")), "x\n");
  EXPECT_EQ(text_of(gzipped("1 2\n") + gzipped("") + gzipped("3 4\n")), "1 2\n3 4\n");

  std::mt19937_64 engine(1);
  std::string many_chunks(kLimit, ' ');
  for (char& byte : many_chunks) byte = static_cast<char>('a' + engine() % 26);
  EXPECT_TRUE(text_of(gzipped(many_chunks)) == many_chunks);
}

TEST_F(TextInput, RefusesDamagedGzip) {
  std::string packed = gzipped("1 2\n3 4\n");
  for (std::size_t length = 2; length < packed.size(); ++length) {
    EXPECT_TRUE(is_refused(packed.substr(0, length), "gzip data is truncated")) << length;
  }
  EXPECT_TRUE(is_refused(packed + "5 6\n", "gzip data is corrupt"));
  packed[packed.size() - 6] ^= 1;
  EXPECT_TRUE(is_refused(packed, "gzip data is corrupt"));
}

TEST_F(TextInput, RefusesBinaryData) {
  EXPECT_TRUE(is_refused("BZh91AY&SY", "compressed with bzip2"));
  EXPECT_TRUE(is_refused("\xFD\x37zXZ\x01", "compressed with xz"));
  EXPECT_TRUE(is_refused("1 2\n3\0"s, ":2: binary data (byte \\x00)"));
  EXPECT_TRUE(is_refused("\x93NUMPY\x01", ":1: binary data"));
}

TEST_F(TextInput, LimitsTheDecompressedSize) {
  EXPECT_EQ(text_of(std::string(kLimit, '1')).size(), kLimit);
  EXPECT_TRUE(is_refused(std::string(kLimit + 1, '1'), "limit of 1 MiB"));
  EXPECT_TRUE(is_refused(gzipped(std::string(kLimit + 1, '1')), "limit of 1 MiB"));
  EXPECT_TRUE(refuses([] { read_text("/dev/zero", 10); }, "/dev/zero: ", "limit of 10 bytes"));
}

TEST_F(TextInput, RefusesWhatIsNotAFile) {
  const std::string directory = scratch_.path("");
  EXPECT_TRUE(refuses([&] { read_text(directory, kLimit); }, directory, "is a directory"));
  EXPECT_TRUE(refuses([&] { read_text(directory + "a\nb", kLimit); }, directory,
                      "a\\x0ab: cannot open: No such file"));
  EXPECT_TRUE(refuses([] { read_text("", kLimit); }, "", "file name is empty"));
}

TEST_F(TextInput, ReadsStandardInput) {
  const int saved = dup(STDIN_FILENO);
  const int input = open(scratch_.write("piped", gzipped("1 2\r\n")).c_str(), O_RDONLY);
  dup2(input, STDIN_FILENO);
  const TextFile file = read_text("-", kLimit);
  dup2(saved, STDIN_FILENO);
  close(input);
  close(saved);
  EXPECT_EQ(file.name, "standard input");
  EXPECT_EQ(file.text, "1 2\n");
}

TEST(TextMessages, NameTheFileAndLine) {
  const TextFile file{"a.txt", "x\ny\nz"};
  EXPECT_TRUE(refuses([&] { reject_line(file, 7, "bad"); }, "a.txt:7: bad", ""));
  const std::string_view last_line = std::string_view(file.text).substr(4);
  EXPECT_TRUE(refuses([&] { reject_at(file, last_line, "bad"); }, "a.txt:3: bad", ""));
}

TEST(TextMessages, QuoteBrieflyAndSafely) {
  EXPECT_EQ(quote_excerpt("a\x1B[0m\n\xFF"), "'a\\x1b[0m\\x0a\\xff'");
  EXPECT_EQ(quote_excerpt(std::string(1000, 'z')), "'" + std::string(30, 'z') + "...'");
}

}  // namespace
}  // namespace mohs
