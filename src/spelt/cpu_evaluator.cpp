#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "mohs/core/errors.hpp"
#include "src/spelt/evaluator.hpp"
#include "src/spelt/simd_step.hpp"

namespace mohs::spelt {
namespace {

static_assert(std::endian::native == std::endian::little, "words are written as they lie");

class CpuEvaluator final : public Evaluator {
 public:
  explicit CpuEvaluator(const System& system)
      : system_(system), rows_(system.n + system.r), state_(system.n) {}

  Symbols advance(Symbols& states, int steps) override {
    const std::size_t n = system_.n;
    const std::size_t r = system_.r;
    const std::size_t streams = states.size() / n;
    Symbols outputs(streams * steps * r);
    for (std::size_t first = 0; first < streams; first += kCpuStreams) {
      const std::size_t count = std::min<std::size_t>(kCpuStreams, streams - first);
      for (std::size_t i = 0; i < count * n; ++i) set(i % n, i / n, states[first * n + i]);
      for (int index = 0; index < steps; ++index) {
        step();
        for (std::size_t i = 0; i < count * r; ++i) {
          outputs[((first + i / r) * steps + index) * r + i % r] = symbol(n + i % r, i / r);
        }
      }
      for (std::size_t i = 0; i < count * n; ++i) states[first * n + i] = symbol(i % n, i / n);
    }
    return outputs;
  }

  void keystream(const KeyBlock& key, std::uint64_t first_segment, std::uint64_t segments,
                 const Consumer& consume) override {
    std::vector<std::uint32_t> words;
    for (std::uint64_t done = 0; done < segments; done += kCpuStreams) {
      const std::size_t count = std::min<std::uint64_t>(kCpuStreams, segments - done);
      for (std::size_t stream = 0; stream < count; ++stream) {
        Shake256 seed = segment_seed(key, first_segment + done + stream);
        for (int i = 0; i < system_.n; ++i) set(i, stream, seed.below(system_.q));
      }
      words.resize(count * kSegmentWords);
      fill(words);
      consume({reinterpret_cast<const char*>(words.data()), count * kSegmentBytes});
    }
  }

 private:
  void set(std::size_t row, std::size_t stream, int value) {
    rows_[row].values[stream] = static_cast<float>(centred(value, system_.q));
  }

  std::uint8_t symbol(std::size_t row, std::size_t stream) const {
    const auto value = static_cast<int>(rows_[row].values[stream]);
    return static_cast<std::uint8_t>(value + (system_.q & (value >> 31)));
  }

  void step() {
    std::copy_n(rows_.begin(), system_.n, state_.begin());
    simd_step(system_, state_.data(), rows_.data());
  }

  /// Steps until each stream has filled its segment of `words`.
  void fill(std::vector<std::uint32_t>& words) {
    constexpr int kPatience = 8;
    const std::size_t count = words.size() / kSegmentWords;
    std::vector<Packer> packers(count, Packer(system_.q));
    std::vector<int> filled(count);
    for (int steps_left = kPatience * steps_per_segment(system_);
         *std::ranges::min_element(filled) < kSegmentWords; --steps_left) {
      if (steps_left == 0) {
        throw InputError("this system gives no keystream: its output is far from uniform");
      }
      step();
      for (std::size_t stream = 0; stream < count; ++stream) {
        Packer packer = packers[stream];
        int size = filled[stream];
        for (int i = 0; i < system_.r && size < kSegmentWords; ++i) {
          if (packer.add(symbol(system_.n + i, stream))) {
            words[stream * kSegmentWords + size++] = packer.word();
          }
        }
        packers[stream] = packer;
        filled[stream] = size;
      }
    }
  }

  const System& system_;
  std::vector<StreamRow> rows_;  ///< The state, then the last output.
  std::vector<StreamRow> state_;
};

}  // namespace

int steps_per_segment(const System& system) {
  const Packer packer(system.q);
  const double kept = packer.kept_share();
  const double spread = std::sqrt(kSegmentWords * (1 - kept));
  const double groups = (kSegmentWords + (kept < 1 ? 6 * spread + 4 : 0)) / kept;
  return static_cast<int>(std::ceil(groups * packer.group() / system.r));
}

std::unique_ptr<Evaluator> make_cpu_evaluator(const System& system) {
  return std::make_unique<CpuEvaluator>(system);
}

}  // namespace mohs::spelt
