// zlib's gzread would be shorter, but it silently drops whatever follows the last gzip member, such
// as rows appended to a compressed file. Driving inflate directly accounts for every byte.

#include "src/core/file_bytes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <new>
#include <string_view>
#include <system_error>
#include <utility>

#include "mohs/core/errors.hpp"

namespace mohs {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;
constexpr std::size_t kMebibyte = std::size_t{1} << 20;
constexpr std::string_view kGzipMagic = "\x1F\x8B";

/// Owns the descriptor of a file, or borrows that of standard input.
class ChunkReader {
 public:
  ChunkReader(const std::string& path, std::string name)
      : name_(std::move(name)),
        owned_(path != "-"),
        descriptor_(owned_ ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : STDIN_FILENO) {
    if (descriptor_ < 0) reject_system_error("cannot open");
  }
  ~ChunkReader() {
    if (owned_) close(descriptor_);
  }
  ChunkReader(const ChunkReader&) = delete;
  ChunkReader& operator=(const ChunkReader&) = delete;

  /// Valid until the next call. Only the last chunk is short, however a pipe delivers its bytes,
  /// and after it all are empty.
  std::string_view next() {
    std::size_t filled = 0;
    while (!ended_ && filled < buffer_.size()) {
      const ssize_t count = read(descriptor_, buffer_.data() + filled, buffer_.size() - filled);
      if (count < 0 && errno == EINTR) continue;
      if (count < 0 && errno == EISDIR) reject("is a directory, not a file");
      if (count < 0) reject_system_error("cannot read");
      ended_ = count == 0;
      filled += count;
    }
    return {buffer_.data(), filled};
  }

  [[noreturn]] void reject(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", name_, cause));
  }

 private:
  [[noreturn]] void reject_system_error(std::string_view action) const {
    reject(fmt::format("{}: {}", action, std::generic_category().message(errno)));
  }

  std::string name_;
  std::string buffer_ = std::string(kChunkBytes, '\0');
  bool ended_ = false;
  bool owned_;
  int descriptor_;
};

/// Decompresses the gzip members that `source` holds, one after another.
class GzipReader {
 public:
  GzipReader(ChunkReader& source, std::string_view first_chunk) : source_(source) {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&stream_, kGzipOnly + MAX_WBITS) != Z_OK) throw std::bad_alloc();
    feed(first_chunk);
  }
  ~GzipReader() { inflateEnd(&stream_); }
  GzipReader(const GzipReader&) = delete;
  GzipReader& operator=(const GzipReader&) = delete;

  /// As ChunkReader::next.
  std::string_view next() {
    stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
    stream_.avail_out = buffer_.size();
    while (stream_.avail_out > 0) {
      if (stream_.avail_in == 0) feed(source_.next());
      if (member_ended_) {
        if (stream_.avail_in == 0) break;
        inflateReset(&stream_);
      }
      const int status = inflate(&stream_, Z_NO_FLUSH);
      member_ended_ = status == Z_STREAM_END;
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status == Z_BUF_ERROR) source_.reject("the gzip data is truncated");
      if (status != Z_OK && !member_ended_) source_.reject("the gzip data is corrupt");
    }
    return {buffer_.data(), buffer_.size() - stream_.avail_out};
  }

 private:
  void feed(std::string_view chunk) {
    // zlib never writes through next_in.
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(chunk.data()));
    stream_.avail_in = chunk.size();
  }

  ChunkReader& source_;
  z_stream stream_{};
  std::string buffer_ = std::string(kChunkBytes, '\0');
  bool member_ended_ = false;
};

std::string describe_size(std::size_t bytes) {
  return bytes % kMebibyte == 0 ? fmt::format("{} MiB", bytes / kMebibyte)
                                : fmt::format("{} bytes", bytes);
}

}  // namespace

std::string read_bytes(const std::string& path, const std::string& name, std::size_t max_bytes) {
  ChunkReader file(path, name);
  const auto collect = [&](auto& reader, std::string_view chunk) {
    std::string bytes;
    for (; !chunk.empty(); chunk = reader.next()) {
      if (chunk.size() > max_bytes - bytes.size()) {
        file.reject("the content is larger than the limit of " + describe_size(max_bytes));
      }
      bytes += chunk;
    }
    return bytes;
  };

  const std::string_view first_chunk = file.next();
  if (!first_chunk.starts_with(kGzipMagic)) return collect(file, first_chunk);
  GzipReader gzip(file, first_chunk);
  return collect(gzip, gzip.next());
}

}  // namespace mohs
