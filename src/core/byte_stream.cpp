// zlib's gzread would be shorter, but it silently drops whatever follows the last gzip member, such
// as rows appended to a compressed file. Driving inflate directly accounts for every byte.

#include "src/core/byte_stream.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <string_view>
#include <system_error>
#include <utility>

#include "src/core/escape.hpp"

namespace mohs {
namespace {

/// Large enough to hide a system call, and small enough to stay in a core's cache.
constexpr std::size_t kPieceBytes = std::size_t{1} << 18;
constexpr int kCancelPollMilliseconds = 50;
constexpr std::string_view kGzipMagic = "\x1F\x8B";
constexpr std::pair<std::string_view, std::string_view> kOtherFormats[] = {
    {"\xFD\x37zXZ", "xz"}, {"BZh", "bzip2"}, {"\x28\xB5\x2F\xFD", "zstd"}};

std::string display_name(const std::string& path) {
  if (path.empty()) throw InputError("the file name is empty");
  if (path == "-") return "standard input";
  std::string name;
  for (const char byte : path) name += is_control(byte) ? escaped(byte) : std::string(1, byte);
  return name;
}

/// Without O_NONBLOCK a FIFO would not open until it has a writer. Standard input keeps its flags,
/// which other processes share.
int open_input(const std::string& path) {
  return path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                     : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

/// A string zeroes the room that it makes, so a trickle should not be given a whole piece.
std::size_t room_to_read(const Descriptor& file) {
  int available = 0;
  if (ioctl(file.get(), FIONREAD, &available) != 0 || available <= 0) return kPieceBytes;
  return std::min<std::size_t>(available, kPieceBytes);
}

}  // namespace

/// Decompresses gzip members, one after another.
class ByteStream::Inflater {
 public:
  Inflater() {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&stream_, kGzipOnly + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() { inflateEnd(&stream_); }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;

  /// `packed` must stay as it is until append_to() has returned false.
  void feed(std::string& packed) {
    stream_.next_in = reinterpret_cast<Bytef*>(packed.data());
    stream_.avail_in = packed.size();
  }

  /// False if there is nothing to append: what was fed is used up, or is corrupt.
  bool append_to(std::string& bytes) {
    const std::size_t start = bytes.size();
    bytes.resize(start + kPieceBytes);
    stream_.next_out = reinterpret_cast<Bytef*>(bytes.data() + start);
    stream_.avail_out = kPieceBytes;
    while (stream_.avail_out > 0 && !is_corrupt_) {
      if (has_member_ended_) {
        if (stream_.avail_in == 0) break;
        inflateReset(&stream_);
      }
      const int status = inflate(&stream_, Z_NO_FLUSH);
      has_member_ended_ = status == Z_STREAM_END;
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status == Z_BUF_ERROR) break;
      is_corrupt_ = status != Z_OK && !has_member_ended_;
    }
    bytes.resize(bytes.size() - stream_.avail_out);
    return bytes.size() > start;
  }

  bool is_corrupt() const { return is_corrupt_; }
  bool has_member_ended() const { return has_member_ended_; }

 private:
  z_stream stream_{};
  bool has_member_ended_ = false;
  bool is_corrupt_ = false;
};

ByteStream::ByteStream(const std::string& path, std::function<bool()> is_cancelled)
    : name_(display_name(path)), is_cancelled_(std::move(is_cancelled)), file_(open_input(path)) {
  if (file_.get() < 0) reject_system_error(path == "-" ? "read" : "open", errno);
  struct stat status = {};
  if (fstat(file_.get(), &status) == 0 && S_ISDIR(status.st_mode)) {
    throw InputError(name_ + ": is a directory, not a file");
  }
}

ByteStream::~ByteStream() = default;

bool ByteStream::append_to(std::string& bytes) {
  if (!knows_format_ && !find_format()) return false;
  const std::size_t start = bytes.size();
  const bool has_appended = inflater_ ? append_inflated(bytes) : append_plain(bytes);
  size_ += bytes.size() - start;
  return has_appended;
}

/// False if cancelled.
bool ByteStream::find_format() {
  while (!has_ended_ && unread_.size() < kGzipMagic.size() && kGzipMagic.starts_with(unread_)) {
    if (!append_from_file(unread_) && !has_ended_) return false;
  }
  for (const auto& [magic, format] : kOtherFormats) {
    if (!unread_.starts_with(magic)) continue;
    throw InputError(
        fmt::format("{}: it is compressed with {}; unpack it, or use gzip", name_, format));
  }
  if (unread_.starts_with(kGzipMagic)) {
    inflater_ = std::make_unique<Inflater>();
    inflater_->feed(unread_);
  }
  knows_format_ = true;
  return true;
}

bool ByteStream::append_plain(std::string& bytes) {
  if (unread_.empty()) return append_from_file(bytes);
  bytes += std::exchange(unread_, {});
  return true;
}

bool ByteStream::append_inflated(std::string& bytes) {
  while (!inflater_->append_to(bytes)) {
    if (inflater_->is_corrupt()) throw DamagedStream(name_ + ": the gzip data is corrupt");
    unread_.clear();
    if (!append_from_file(unread_)) {
      if (!has_ended_ || inflater_->has_member_ended()) return false;
      throw DamagedStream(name_ + ": the gzip data is truncated");
    }
    inflater_->feed(unread_);
  }
  return true;
}

bool ByteStream::append_from_file(std::string& bytes) {
  const std::size_t start = bytes.size();
  while (!has_ended_ && await_input()) {
    bytes.resize(start + room_to_read(file_));
    const ssize_t count = read(file_.get(), bytes.data() + start, bytes.size() - start);
    const int error = errno;
    bytes.resize(start + std::max<ssize_t>(count, 0));
    if (count > 0) return true;
    if (count < 0 && error != EINTR && error != EAGAIN) reject_system_error("read", error);
    has_ended_ = count == 0;
  }
  return false;
}

/// False if cancelled. A FIFO that has had no writer yet reads as ended, but poll waits for one.
bool ByteStream::await_input() const {
  pollfd request{file_.get(), POLLIN, 0};
  while (true) {
    const int ready = poll(&request, 1, is_cancelled_ ? kCancelPollMilliseconds : -1);
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) reject_system_error("read", errno);
    if (is_cancelled_ && is_cancelled_()) return false;
  }
}

void ByteStream::reject_system_error(const char* action, int error) const {
  throw InputError(
      fmt::format("{}: cannot {}: {}", name_, action, std::generic_category().message(error)));
}

}  // namespace mohs
