#include <algorithm>
#include <cstring>
#include <new>
#include <span>

#include "src/cofactor/arithmetic/with_size.hpp"
#include "src/cofactor/lanes/kernel_choice.hpp"
#include "src/cofactor/pipeline/processor.hpp"
#include "src/cofactor/pipeline/steps.hpp"

namespace mohs::cofactor {
namespace {

/// Calls `action` with a number of enough 64-bit words.
template <class Action>
void with_number_of(int size_class, Action action) {
  with_size<1, Lane::kWords>((limbs_of(size_class) + 1) / 2,
                             [&](auto words) { action(Natural<std::uint64_t, words>{}); });
}

class CpuProcessor final : public Processor {
 public:
  std::size_t batch_size() const override { return 1 << 13; }

  void* allocate(std::size_t bytes) override { return ::operator new(bytes); }
  void release(void* memory) noexcept override { ::operator delete(memory); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void clear(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void upload(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }

  void open_pairs(const Workspace& space, std::uint32_t pairs) override {
    for (std::uint32_t i = 0; i < pairs; ++i) open_pair(space, i);
  }

  void admit_pieces(const Workspace& space, std::uint32_t pieces) override {
    for (std::uint32_t i = 0; i < pieces; ++i) admit(space, i);
  }

  void attempt(const Workspace& space, const Attempt& attempt, int size_class,
               std::uint32_t count) override {
    // A kernel's limbs are not those of the lists, and the widest lane sets a vector's cost.
    by_size_.clear();
    for (const std::uint32_t index : std::span(space.current.of(size_class), count)) {
      by_size_.emplace_back(space.pieces[index].value.bits(), index);
    }
    std::ranges::sort(by_size_, std::greater<>());
    with_number_of(size_class, [&](auto number) {
      for (std::span<const Sized> left = by_size_; !left.empty();) {
        left = left.subspan(attempt_on_first<decltype(number)>(space, attempt, left));
      }
    });
  }

  void examine_fresh(const Workspace& space, std::uint32_t /*most_pieces*/) override {
    for (int size_class = 0; size_class < kSizeClasses; ++size_class) {
      const std::span fresh(space.fresh.of(size_class), space.counters->round.fresh[size_class]);
      with_number_of(size_class, [&](auto number) {
        for (const std::uint32_t index : fresh) examine<decltype(number)>(space, index);
      });
    }
  }

 private:
  using Sized = std::pair<int, std::uint32_t>;  ///< A piece's bits and its index.

  /// Fills one vector, and returns how many pieces that took.
  template <class Number>
  std::size_t attempt_on_first(const Workspace& space, const Attempt& attempt,
                               std::span<const Sized> pieces) const {
    const int bits = pieces.front().first;
    const LaneKernel& kernel =
        **std::ranges::find_if(kernels_, [&](auto* each) { return bits <= each->most_bits; });
    const std::size_t count = std::min<std::size_t>(kernel.lanes, pieces.size());
    Lane lanes[kMostLanes] = {};
    for (int i = 0; i < kernel.lanes; ++i) {
      const Number modulus = Number::of(space.pieces[pieces[i % count].second].value);
      std::ranges::copy(modulus.words, lanes[i].modulus);
    }
    kernel.attempt(attempt, space.code, bits, lanes);
    for (std::size_t i = 0; i < count; ++i) {
      Number witness;
      std::copy_n(lanes[i].witness, std::size(witness.words), witness.words);
      conclude(space, pieces[i].second, witness, lanes[i].has_found_all);
    }
    return count;
  }

  std::vector<const LaneKernel*> kernels_ = usable_kernels();
  std::vector<Sized> by_size_;
};

}  // namespace

std::unique_ptr<Processor> make_cpu_processor() { return std::make_unique<CpuProcessor>(); }

}  // namespace mohs::cofactor
