#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "src/lattice/lane_device.hpp"

namespace mohs::lattice {
namespace {

template <class Lanes>
class SerialMemory {
 public:
  using Fixed = typename Lanes::Fixed;
  using Real = typename Lanes::Real;

  explicit SerialMemory(const Launch& launch)
      : launch_(launch),
        top_slot_(launch.stage * kWindow<Lanes>),
        scales_(static_cast<const LevelScale<Real>*>(launch.scales) + top_slot_) {}

  void inherit(const std::uint32_t* item) {
    for (int level = 0; level < kWindow<Lanes>; ++level) {
      inherited_[level] = inherited_sum<Lanes>(launch_, item, level);
    }
  }

  Fixed centre_sum(int level, const Window& path) const {
    const MuWords* mu = launch_.mu + launch_.stage * kWindowWords * launch_.slots + top_slot_;
    Fixed sum = inherited_[level];
    for (int word = 0; word <= level * Lanes::kCoefficientBits / 32; ++word) {
      sum = Lanes::add_products(sum, path.words[word], mu[word * launch_.slots + level]);
    }
    return sum;
  }

  Real ratio(int level) const { return scales_[level].ratio; }
  Real gain(int level) const { return scales_[level].growth * static_cast<Real>(launch_.radius); }
  Cursor<Lanes>& sibling(int level) { return siblings_[level + 1]; }

 private:
  const Launch& launch_;
  int top_slot_;
  const LevelScale<Real>* scales_;
  std::array<Fixed, kWindow<Lanes>> inherited_{};
  std::array<Cursor<Lanes>, kWindow<Lanes> + 1> siblings_{};
};

template <class Lanes>
void run_lane(const Launch& launch) {
  LaunchCounts& counts = *launch.counts;
  SerialMemory<Lanes> memory(launch);
  Lane<Lanes> lane;
  for (int steps_left = launch.step_limit; steps_left > 0 && !lane.is_blocked(); --steps_left) {
    if (counts.claimed == launch.input_count) {
      steps_left = std::min(steps_left, launch.grace_steps);
      if (lane.is_idle()) return;
    } else if (lane.is_idle()) {
      const std::uint32_t* item = launch.claimed_item(counts.claimed++);
      lane.start(launch, item);
      memory.inherit(item);
    }
    ++counts.nodes;
    counts.audited_nodes += lane.is_audited() ? 1 : 0;
    lane.step(memory);
    if (lane.must_hand_over()) lane.hand_over(launch, memory);
  }
  lane.park(launch, memory);
}

class SerialDevice final : public LaneDevice {
 public:
  explicit SerialDevice(std::size_t lanes) : lanes_(lanes) {}

  std::size_t lanes() const override { return lanes_; }

  Memory allocate(std::size_t words) override {
    static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16);
    const auto owner = std::make_shared<std::vector<std::uint32_t>>(words);
    return {owner, owner->data()};
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  LaunchCounts run(Precision precision, Launch launch) override {
    LaunchCounts counts{};
    launch.counts = &counts;
    for (std::size_t lane = 0; lane < lanes_; ++lane) {
      precision == Precision::kSingle ? run_lane<SingleLanes>(launch)
                                      : run_lane<DoubleLanes>(launch);
    }
    return counts;
  }

 private:
  std::size_t lanes_;
};

}  // namespace

std::unique_ptr<LaneDevice> make_serial_device(std::size_t lanes) {
  return std::make_unique<SerialDevice>(lanes);
}

}  // namespace mohs::lattice
