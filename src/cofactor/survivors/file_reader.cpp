#include "src/cofactor/survivors/file_reader.hpp"

#include <fmt/core.h>

#include <utility>

namespace mohs::cofactor {

FileReader::FileReader(const std::string& path, std::uint64_t file, std::uint64_t lines,
                       const std::function<bool()>& is_cancelled)
    : stream_(path, is_cancelled),
      is_cancelled_(is_cancelled),
      place_{file, 0, {}},
      first_line_(lines) {}

Excerpt FileReader::next() {
  Excerpt excerpt = read();
  while (place_.lines < first_line_ && !is_cancelled_()) {
    if (excerpt.ends_file) {
      throw InputError(fmt::format("{} has changed: it had at least {} lines, and now has {}",
                                   excerpt.name, first_line_, place_.lines));
    }
    excerpt = read();
  }
  if (place_.lines >= first_line_ && excerpt.start.lines < first_line_) {
    std::size_t done = 0;
    for (auto line = excerpt.start.lines; line < first_line_; ++line) {
      done = excerpt.text.find('\n', done) + 1;
    }
    excerpt.start.pass(std::string_view(excerpt.text).substr(0, done));
    excerpt.text.erase(0, done);
  }
  return excerpt;
}

Excerpt FileReader::read() {
  Excerpt excerpt{stream_.name(), place_, std::exchange(open_line_, {}), {}, false};
  std::string& text = excerpt.text;
  try {
    excerpt.ends_file = !stream_.append_to(text);
  } catch (const DamagedStream& damage) {
    // Its message starts with the file's name. What there is of the line cannot be trusted.
    excerpt.defect = std::string(damage.what()).substr(excerpt.name.size() + 2);
    excerpt.ends_file = true;
    text.clear();
  }

  if (excerpt.ends_file) {
    end(excerpt);
  } else {
    const std::size_t whole = text.rfind('\n') + 1;
    // A line past the limit is refused whatever the rest of it is, or else it is a comment.
    open_line_ = text.substr(whole, kMaxLineBytes + 1);
    text.resize(whole);
    if (whole > 1) {
      const std::string_view lines(text.data(), whole - 1);
      last_field_count_ = count_fields(lines.substr(lines.rfind('\n') + 1));
    }
  }
  place_.pass(text);
  return excerpt;
}

void FileReader::end(Excerpt& last) const {
  if (last.text.empty()) return;
  // Any other cut leaves a line that is malformed, or a cofactor that does not divide its norm.
  if (count_fields(last.text) == 2 && last_field_count_ > 2) {
    last.defect = "the last line is cut short: it has no cofactors and no line end";
    last.text.clear();
  } else {
    last.text += '\n';
  }
}

}  // namespace mohs::cofactor
