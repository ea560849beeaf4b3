#include "cuda/spelt/gpu_evaluator.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "cuda/spelt/stepper.hpp"
#include "src/core/time.hpp"

namespace mohs::spelt {
namespace {

/// A system with few outputs needs many steps, and so gets fewer streams at a time.
constexpr std::size_t kMostSymbolBytes = std::size_t{1} << 30;

std::size_t words_for(int symbols) { return (symbols + 3) / 4; }

/// Memory that grows to the largest size asked for, and loses its content when it does.
template <class Memory, Memory (*Allocate)(std::size_t)>
class Growing {
 public:
  auto* at_least(std::size_t count) {
    if (count > capacity_) {
      memory_.reset();
      memory_ = Allocate(count);
      capacity_ = count;
    }
    return memory_.get();
  }

 private:
  Memory memory_;
  std::size_t capacity_ = 0;
};

using DeviceWords =
    Growing<cuda::DeviceMemory<std::uint32_t>, cuda::allocate_on_device<std::uint32_t>>;
using PinnedBytes = Growing<cuda::PinnedMemory<char>, cuda::allocate_pinned<char>>;

/// A launch's stream and memory. There are two, so that one computes while the other copies.
struct Slot {
  cuda::Stream stream = cuda::make_stream();
  DeviceWords states;
  DeviceWords symbols;
  DeviceWords packed;  ///< The segments, then a byte for each that says whether it is whole.
  PinnedBytes host;

  void copy(void* to, const void* from, std::size_t bytes) const {
    cuda::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream.get()), "copying");
  }
  void wait() const { cuda::check(cudaStreamSynchronize(stream.get()), "stepping"); }
};

class CudaEvaluator final : public GpuEvaluator {
 public:
  CudaEvaluator(int gpu, const System& system, std::optional<KernelStyle> style)
      : system_(system), stepper_(gpu, system, style), steps_(steps_per_segment(system)) {
    const std::size_t block_bytes = 4 * words_for(system.r) * steps_ * stepper_.block_streams();
    launch_streams_ = std::min<std::size_t>(
        stepper_.full_streams(),
        std::max<std::size_t>(1, kMostSymbolBytes / block_bytes) * stepper_.block_streams());
  }

  Symbols advance(Symbols& states, int steps) override {
    const std::size_t n = system_.n;
    const std::size_t r = system_.r;
    Slot& slot = slots_[0];
    const DeviceStreams streams = reserve(slot, states.size() / n, steps);
    const auto place = [&](std::size_t first_word, std::size_t index, std::size_t stream) {
      return 4 * ((first_word + index / 4) * streams.count + stream) + index % 4;
    };
    Symbols state_rows(4 * words_for(system_.n) * streams.count);
    Symbols output_rows(4 * words_for(system_.r) * steps * streams.count);
    for (std::size_t i = 0; i < states.size(); ++i) state_rows[place(0, i % n, i / n)] = states[i];
    slot.copy(streams.states, state_rows.data(), state_rows.size());
    stepper_.enqueue(streams, slot.stream.get());
    slot.copy(state_rows.data(), streams.states, state_rows.size());
    slot.copy(output_rows.data(), streams.symbols, output_rows.size());
    slot.wait();

    for (std::size_t i = 0; i < states.size(); ++i) states[i] = state_rows[place(0, i % n, i / n)];
    Symbols outputs(states.size() / n * steps * r);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      outputs[i] = output_rows[place(i / r % steps * words_for(system_.r), i % r, i / r / steps)];
    }
    return outputs;
  }

  void keystream(const KeyBlock& key, std::uint64_t first_segment, std::uint64_t segments,
                 const Consumer& consume) override {
    const auto size_of = [&](std::uint64_t launch) {
      return std::min<std::uint64_t>(launch_streams_, segments - launch * launch_streams_);
    };
    const std::uint64_t launches = (segments + launch_streams_ - 1) / launch_streams_;
    for (std::uint64_t launch = 0; launch <= launches; ++launch) {
      if (launch < launches) {
        Slot& slot = slots_[launch % 2];
        const DeviceStreams streams = reserve(slot, size_of(launch), steps_);
        const std::uint32_t* packed =
            enqueue_segments(slot, streams, key, first_segment + launch * launch_streams_);
        const std::size_t count = size_of(launch);
        char* host = slot.host.at_least(count * (kSegmentBytes + 1));
        slot.copy(host, packed, count * kSegmentBytes);
        slot.copy(host + count * kSegmentBytes, packed + std::size_t{streams.count} * kSegmentWords,
                  count);
      }
      if (launch > 0) {
        const std::uint64_t earlier = launch - 1;
        consume(collect(slots_[earlier % 2], key, first_segment + earlier * launch_streams_,
                        size_of(earlier)));
      }
    }
  }

  Timing time_launch() override {
    Slot& slot = slots_[0];
    const DeviceStreams streams = reserve(slot, launch_streams_, steps_);
    const auto median_seconds = [&](const auto& enqueue) {
      std::vector<double> times;
      for (const Stopwatch all; times.size() < 9 && all.seconds() < 1;) {
        const Stopwatch clock;
        enqueue();
        slot.wait();
        times.push_back(clock.seconds());
      }
      std::ranges::sort(times);
      return times[times.size() / 2];
    };
    Timing timing{
        .streams = streams.count, .steps = steps_, .instructions = stepper_.instructions()};
    timing.segment_seconds = median_seconds([&] { enqueue_segments(slot, streams, {}, 0); });
    timing.stepping_seconds = median_seconds([&] { stepper_.enqueue(streams, slot.stream.get()); });
    return timing;
  }

 private:
  DeviceStreams reserve(Slot& slot, std::size_t count, int steps) const {
    const std::size_t block = stepper_.block_streams();
    const std::size_t padded = (count + block - 1) / block * block;
    return {system_.q,
            system_.n,
            system_.r,
            static_cast<unsigned>(padded),
            steps,
            slot.states.at_least(words_for(system_.n) * padded),
            slot.symbols.at_least(words_for(system_.r) * steps * padded)};
  }

  const std::uint32_t* enqueue_segments(Slot& slot, const DeviceStreams& streams,
                                        const KeyBlock& key, std::uint64_t first_segment) const {
    const std::size_t words = std::size_t{streams.count} * kSegmentWords;
    std::uint32_t* packed = slot.packed.at_least(words + streams.count / 4);
    cuda::check(enqueue_seeding(streams, key, first_segment, slot.stream.get()), "seeding");
    stepper_.enqueue(streams, slot.stream.get());
    cuda::check(enqueue_packing(streams, packed, reinterpret_cast<std::uint8_t*>(packed + words),
                                slot.stream.get()),
                "packing");
    return packed;
  }

  /// Waits for a launch's segments. The CPU redoes those that needed more steps than were taken.
  std::string_view collect(Slot& slot, const KeyBlock& key, std::uint64_t first_segment,
                           std::size_t count) const {
    slot.wait();
    char* const bytes = slot.host.at_least(0);
    const std::string_view is_whole(bytes + count * kSegmentBytes, count);
    for (std::size_t at = is_whole.find('\0'); at < count;
         at = is_whole.find('\0', at + kCpuStreams)) {
      make_cpu_evaluator(system_)->keystream(
          key, first_segment + at, std::min<std::size_t>(kCpuStreams, count - at),
          [&](std::string_view redone) { std::ranges::copy(redone, bytes + at * kSegmentBytes); });
    }
    return {bytes, count * kSegmentBytes};
  }

  const System& system_;
  Stepper stepper_;
  int steps_;
  std::size_t launch_streams_;
  std::array<Slot, 2> slots_;
};

}  // namespace

std::unique_ptr<GpuEvaluator> make_gpu_evaluator(int gpu, const System& system,
                                                 std::optional<KernelStyle> style) {
  cuda::check(cudaSetDevice(gpu), "selecting a GPU");
  return std::make_unique<CudaEvaluator>(gpu, system, style);
}

}  // namespace mohs::spelt
