#include "src/spelt/keystream_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mohs/core/errors.hpp"
#include "src/core/hash.hpp"
#include "src/core/wire.hpp"
#include "src/spelt/key.hpp"

namespace mohs::spelt {
namespace {

/// In segments: 31 MiB for a task, which malloc still recycles, and 1 GiB for all that is drawn but
/// not yet written.
constexpr std::uint64_t kLargestTask = 31 << 8;
constexpr std::uint64_t kWindow = std::uint64_t{1} << 18;

/// Multiplications a second.
constexpr double kCpuRate = 3e10;
constexpr double kInterpreterRate = 5e11;

KeystreamJob::Request request_in(const Record& saved) {
  const std::string& message = saved.text("message");
  return {parse_hex(saved.text("iv")).value_or(""),
          static_cast<std::uint64_t>(saved.integer("offset")),
          static_cast<std::uint64_t>(saved.integer("bytes")),
          message.empty() ? nullptr : std::make_unique<RawInput>(message)};
}

}  // namespace

KeystreamJob::KeystreamJob(System system, const Bytes& key, Request request, std::uint64_t seed)
    : SystemJob(std::move(system), seed),
      request_(std::move(request)),
      next_segment_(request_.offset / kSegmentBytes) {
  if (request_.message) request_.bytes = request_.message->size();
  key_check_ = check_value(setup().key.emplace(key_block(key, request_.iv)));
  // Compiling takes some seconds, in which the interpreter would have finished a smaller job.
  setup().is_worth_compiling = static_cast<double>(request_.bytes) > 3 * nominal_rates().gpu;
}

KeystreamJob::KeystreamJob(const Record& saved, const Bytes& key, std::uint64_t seed)
    : KeystreamJob(system_in(saved), key, request_in(saved), seed) {
  if (key_check_ != saved.text("key_check"))
    throw InputError("this is not the key of the checkpoint");
  if (message_hash() != saved.text("message_hash")) {
    throw InputError(saved.text("message") + " has changed since the checkpoint was written");
  }
  restore(saved);
}

NominalRates KeystreamJob::nominal_rates() const {
  const double per_byte = multiplications() * steps_per_segment(setup().system) / kSegmentBytes;
  return {kCpuRate / per_byte, kInterpreterRate / per_byte};
}

std::string KeystreamJob::fingerprint() const {
  return hash_of(fmt::format("spelt {} {} {} {} {}", hash_of(system_text()), key_check_,
                             request_.offset, request_.bytes, message_hash()));
}

Record KeystreamJob::save() const {
  Record record;
  record.put("system", system_text());
  record.put("iv", format_hex(request_.iv));
  record.put("key_check", key_check_);
  record.put_integer("offset", static_cast<std::int64_t>(request_.offset));
  record.put_integer("bytes", static_cast<std::int64_t>(request_.bytes));
  record.put("message", request_.message ? request_.message->path() : "");
  record.put("message_hash", message_hash());
  record.put_integer("written", static_cast<std::int64_t>(written_));
  return record;
}

void KeystreamJob::restore(const Record& saved) {
  written_ = saved.integer("written");
  next_segment_ = position() / kSegmentBytes;
}

Progress KeystreamJob::progress() const {
  return {"writing", static_cast<double>(written_), static_cast<double>(request_.bytes - written_),
          "bytes", "key check " + key_check_};
}

std::uint64_t KeystreamJob::end_segment() const {
  return (request_.offset + request_.bytes + kSegmentBytes - 1) / kSegmentBytes;
}

double KeystreamJob::undrawn_weight() const {
  return static_cast<double>((end_segment() - next_segment_) * kSegmentBytes);
}

std::optional<Task> KeystreamJob::draw(TaskId id, double weight) {
  if (next_segment_ >= std::min(end_segment(), position() / kSegmentBytes + kWindow))
    return std::nullopt;
  // Every later result waits for this one, so tasks are far shorter than the farm suggests.
  constexpr double kHaste = 8;
  const double wanted = std::min<double>(weight / kHaste / kSegmentBytes, kLargestTask - 1);
  const std::uint64_t batches = static_cast<std::uint64_t>(wanted) / kCpuStreams + 1;
  const SegmentRange range{next_segment_,
                           std::min(batches * kCpuStreams, end_segment() - next_segment_)};
  next_segment_ += range.count;
  leased_[id] = range.first;
  return Task{encode(range), static_cast<double>(range.count * kSegmentBytes)};
}

void KeystreamJob::commit(TaskId id, Bytes&& result) {
  waiting_[leased_.extract(id).mapped()] = std::move(result);
}

std::optional<Bytes> KeystreamJob::take_output() {
  auto next = waiting_.extract(position() / kSegmentBytes);
  if (next.empty()) return std::nullopt;
  Bytes bytes = std::move(next.mapped());
  bytes.erase(0, position() % kSegmentBytes);
  bytes.resize(std::min<std::uint64_t>(bytes.size(), request_.bytes - written_));
  if (request_.message) {
    const Bytes message = request_.message->read(written_, bytes.size());
    std::ranges::transform(bytes, message, bytes.begin(), std::bit_xor<>());
  }
  written_ += bytes.size();
  return bytes;
}

}  // namespace mohs::spelt
