#include "src/core/text_stream.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <zlib.h>

#include <chrono>
#include <future>
#include <thread>

#include "tests/support/input_error.hpp"
#include "tests/support/scratch.hpp"

namespace mohs {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

class TextStreams : public testing::Test {
 protected:
  TextStreams() { mkfifo(fifo_.c_str(), 0600); }

  std::string gzipped(std::string_view text) const {
    const std::string path = scratch_.path("packed.gz");
    gzFile file = gzopen(path.c_str(), "wb");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return test::read_file(path);
  }

  int open_writer() const { return open(fifo_.c_str(), O_WRONLY); }

  /// The text of `bytes`, when they arrive `step` at a time: the next are written only once the
  /// stream has had to wait.
  std::string trickled(std::string_view bytes, std::size_t step) const {
    std::optional<Descriptor> writer;
    TextStream stream(fifo_, [&] {
      if (!writer) writer.emplace(open_writer());
      write_all(writer->get(), bytes.substr(0, step));
      bytes.remove_prefix(std::min(step, bytes.size()));
      if (bytes.empty()) writer.reset();
      return false;
    });
    std::string text;
    for (std::string piece; stream.append_to(piece); piece.clear()) {
      EXPECT_FALSE(piece.empty());
      text += piece;
    }
    return text;
  }

  /// The text that is handed over before DamagedStream is thrown.
  std::string salvaged(std::string_view bytes, std::string_view cause) const {
    TextStream stream(scratch_.write("damaged", bytes));
    std::string text;
    try {
      while (stream.append_to(text)) continue;
      ADD_FAILURE() << "nothing was thrown";
    } catch (const DamagedStream& damage) {
      EXPECT_EQ(damage.what(), stream.name() + ": " + std::string(cause));
    }
    return text;
  }

  test::ScratchDirectory scratch_;
  std::string fifo_ = scratch_.path("fifo");
};

std::string numbered_lines(std::string_view line_end) {
  std::string text;
  for (int line = 0; line < 200'000; ++line) (text += std::to_string(line)) += line_end;
  return text;
}

TEST_F(TextStreams, AppendsAFileInBoundedPieces) {
  const std::string expected = "kept\r" + numbered_lines("\n");
  for (const std::string& bytes :
       {numbered_lines("\n"), numbered_lines("\r\n"), gzipped(numbered_lines("\r"))}) {
    TextStream stream(scratch_.write("input", bytes));
    std::string text = "kept\r";
    for (std::size_t before = text.size(); stream.append_to(text); before = text.size()) {
      EXPECT_LE(text.size() - before, 256 << 10);
    }
    EXPECT_TRUE(text == expected);
    EXPECT_FALSE(stream.append_to(text));
  }
}

TEST_F(TextStreams, JoinsLineEndsAndMarksAcrossPieces) {
  EXPECT_EQ(trickled("\xEF\xBB\xBFx\r\n\r\x1A\n\r\r\n\x1A", 1), "x\n\n\x1A\n\n\n");
  EXPECT_EQ(trickled("\xEF\xBB", 1), "\xEF\xBB");
  EXPECT_EQ(trickled("\x1F", 1), "\x1F");
}

TEST_F(TextStreams, JoinsUtf16AcrossPieces) {
  EXPECT_EQ(trickled("\xFF\xFE\xFF\xFE\r\0\n\0\x3D\xD8\0\xDE\x1A\0"s, 1), "\n\U0001F600");
  EXPECT_EQ(trickled("\xFE\xFF\0x\xD8\x3D\xDE\0"s, 3), "x\U0001F600");
}

TEST_F(TextStreams, JoinsGzipMembersAcrossPieces) {
  const std::string first = gzipped("1 2\r");
  const std::string bytes = first + gzipped("") + gzipped("\n3 4\n");
  for (const std::size_t step : {first.size(), first.size() + 1, std::size_t{5}}) {
    EXPECT_EQ(trickled(bytes, step), "1 2\n3 4\n");
  }
  EXPECT_EQ(trickled(first, 1), "1 2\n");
}

TEST_F(TextStreams, HandsOverAllThatPrecedesDamage) {
  const std::string text = numbered_lines("\n");
  const std::string packed = gzipped(text);
  EXPECT_TRUE(salvaged(packed.substr(0, packed.size() - 8), "the gzip data is truncated") == text);
  EXPECT_TRUE(salvaged(packed + "5 6\n", "the gzip data is corrupt") == text);
  const std::string half =
      salvaged(packed.substr(0, packed.size() / 2), "the gzip data is truncated");
  EXPECT_GT(half.size(), text.size() / 3);
  EXPECT_TRUE(text.starts_with(half));
  EXPECT_EQ(salvaged("\xFF\xFEx\0\x01\xDEy\0"s, "the UTF-16 text is cut short or damaged"), "x");
}

TEST_F(TextStreams, WaitsForASlowWriterAndHandsOverWhatHasArrived) {
  TextStream stream(fifo_);
  std::promise<void> seen;
  const std::jthread writing([&] {
    std::this_thread::sleep_for(100ms);
    const Descriptor writer(open_writer());
    write_all(writer.get(), "1\r");
    EXPECT_EQ(seen.get_future().wait_for(30s), std::future_status::ready);
    write_all(writer.get(), "\n2");
  });
  std::string text;
  EXPECT_TRUE(stream.append_to(text));
  EXPECT_EQ(text, "1\n");
  seen.set_value();
  while (stream.append_to(text)) continue;
  EXPECT_EQ(text, "1\n2");
}

TEST_F(TextStreams, StopsWaitingWhenCancelled) {
  int questions = 0;
  TextStream stream(fifo_, [&] { return ++questions >= 2; });
  std::string text;
  EXPECT_FALSE(stream.append_to(text));
  EXPECT_EQ(questions, 2);

  // To be cancelled in the middle of a member is not to find it truncated.
  const Descriptor writer(open_writer());
  const std::string packed = gzipped("1 2\n");
  write_all(writer.get(), packed.substr(0, packed.size() - 4));
  while (stream.append_to(text)) continue;
  EXPECT_EQ(text, "1 2\n");
}

TEST_F(TextStreams, RefusesAtOnceWhatCannotBeOpened) {
  const std::string directory = scratch_.path("");
  EXPECT_TRUE(test::refuses([&] { TextStream{directory}; }, directory, "is a directory"));
  EXPECT_TRUE(test::refuses([&] { TextStream{directory + "x"}; }, directory, "cannot open"));
}

}  // namespace
}  // namespace mohs
