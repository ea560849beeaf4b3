#include "src/lattice/staged_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <random>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/lattice/frontier.hpp"
#include "src/lattice/item_stack.hpp"
#include "src/lattice/stage_layout.hpp"

namespace mohs::lattice {
namespace {

/// In nodes. The twin is some 10^4 times slower than a GPU, and must finish first.
constexpr double kLeastSample = 5e3;
constexpr double kLargestSample = 2e6;

/// What became of the audited items.
struct AuditCounts {
  std::uint64_t nodes = 0;
  std::uint64_t surfaced = 0;
  bool operator==(const AuditCounts&) const = default;
};

/// A device with its memory, which is dear to allocate and so outlives a search.
struct Workspace {
  explicit Workspace(std::unique_ptr<LaneDevice> owned)
      : device(std::move(owned)),
        mu(*device),
        scales(*device),
        parked(*device),
        surfaced(*device) {}

  std::unique_ptr<LaneDevice> device;
  ItemStack mu;
  ItemStack scales;
  ItemStack parked;
  ItemStack surfaced;
  std::vector<ItemStack> waiting;  ///< For each stage, and one more that stays empty.
};

/// The items of one search on one device.
template <class Lanes>
class Pipeline {
 public:
  Pipeline(const SearchSpace& space, double radius, Workspace& workspace, const StageTuning& tuning)
      : precision_(space.precision),
        layout_(space.fast, radius),
        first_radius_(lane_radius<Lanes>(radius)),
        workspace_(workspace),
        tuning_(tuning),
        batch_(tuning.items_per_lane * workspace.device->lanes()) {
    const std::vector<std::uint32_t> mu = layout_.mu_table();
    workspace.mu.reset(1);
    workspace.mu.push(mu.data(), mu.size());
    const auto scales = layout_.scale_table();
    workspace.scales.reset(sizeof scales[0] / sizeof(std::uint32_t));
    workspace.scales.push(scales.data(), scales.size());

    while (std::ssize(workspace.waiting) <= layout_.stages()) {
      workspace.waiting.emplace_back(*workspace.device);
    }
    for (ItemStack& stack : workspace.waiting) stack.reset(layout_.item_words());
    workspace.parked.reset(layout_.item_words());
    workspace.surfaced.reset(layout_.item_words());
  }

  void add(const std::vector<Seed<Lanes>>& seeds, bool audited) {
    std::vector<std::vector<std::uint32_t>> items(layout_.stages());
    for (const Seed<Lanes>& seed : seeds) {
      layout_.append_item(seed, first_radius_, audited, items[layout_.stage_of(seed)]);
    }
    for (int stage = 0; stage < layout_.stages(); ++stage) {
      workspace_.waiting[stage].push(items[stage].data(),
                                     items[stage].size() / layout_.item_words());
    }
  }

  std::size_t items() const {
    std::size_t count = 0;
    for (const ItemStack& stack : workspace_.waiting) count += stack.size();
    return count;
  }

  /// One launch; needs items() > 0. Calls `on_surfaced` with the path of each node that the lanes
  /// could not descend from, and returns the number of nodes visited.
  template <class OnSurfaced>
  std::uint64_t advance(double radius, OnSurfaced on_surfaced) {
    const int stage = next_stage();
    ItemStack& input = workspace_.waiting[stage];
    ItemStack& next = workspace_.waiting[stage + 1];
    const std::size_t busy_lanes = std::min(input.size(), workspace_.device->lanes());
    // Few items cannot fill a batch before their grace ends, and a small search stays small.
    const std::size_t descended_limit =
        stage + 1 < layout_.stages() ? std::min(batch_, busy_lanes * tuning_.grace_steps) : 0;

    const LaunchCounts counts = workspace_.device->run(
        precision_,
        {.mu = reinterpret_cast<const MuWords*>(workspace_.mu.bottom()),
         .scales = workspace_.scales.bottom(),
         .slots = layout_.slots(),
         .stage = stage,
         .item_words = layout_.item_words(),
         .radius = lane_radius<Lanes>(radius),
         .input = input.bottom(),
         .input_count = static_cast<unsigned>(input.size()),
         .parked = workspace_.parked.make_room(busy_lanes * kWindow<Lanes>),
         .descended = next.make_room(descended_limit == 0 ? 0 : descended_limit + busy_lanes),
         .descended_limit = static_cast<unsigned>(descended_limit),
         .surfaced = workspace_.surfaced.make_room(tuning_.surfaced_limit + busy_lanes),
         .surfaced_limit = tuning_.surfaced_limit,
         .step_limit = tuning_.step_limit,
         .grace_steps = tuning_.grace_steps,
         .counts = nullptr});

    input.drop(std::min<std::size_t>(counts.claimed, input.size()));
    input.push(workspace_.parked.bottom(), counts.parked);
    next.grow(counts.descended);
    audit_.nodes += counts.audited_nodes;
    workspace_.surfaced.grow(counts.surfaced);
    workspace_.surfaced.drain([&](const std::uint32_t* item) {
      audit_.surfaced += layout_.header_of(item).audited;
      on_surfaced(layout_.prefix_of(item));
    });
    return counts.nodes;
  }

  void hand_back(std::vector<Subtree>& subtrees) {
    for (ItemStack& stack : workspace_.waiting) {
      stack.drain([&](const std::uint32_t* item) {
        subtrees.push_back({layout_.prefix_of(item), layout_.header_of(item).cursor.x()});
      });
    }
  }

  const AuditCounts& audit() const { return audit_; }

 private:
  /// Depth first by batches, which bounds the stacks, while every launch is as full as it can be.
  int next_stage() const {
    int chosen = 0;
    for (int stage = layout_.stages() - 1; stage >= 0; --stage) {
      const std::size_t size = workspace_.waiting[stage].size();
      if (size >= batch_) return stage;
      if (size > 0) chosen = stage;
    }
    return chosen;
  }

  Precision precision_;
  StageLayout<Lanes> layout_;
  typename Lanes::Real first_radius_;
  Workspace& workspace_;
  const StageTuning& tuning_;
  std::size_t batch_;
  AuditCounts audit_;
};

class StagedSearcher final : public Searcher {
 public:
  StagedSearcher(std::unique_ptr<LaneDevice> device, std::uint64_t seed, StageTuning tuning)
      : workspace_(std::move(device)),
        twin_(make_serial_device(1)),
        random_(seed),
        tuning_(tuning) {}

  SearchOutcome search(const SearchSpace& space, std::span<const Subtree> subtrees,
                       SearchClient& client) override {
    switch (space.precision) {
      case Precision::kSingle:
        return search_in<SingleLanes>(space, subtrees, client);
      case Precision::kDouble:
        return search_in<DoubleLanes>(space, subtrees, client);
      case Precision::kWide:
        break;
    }
    return WideSearcher().search(space, subtrees, client);
  }

 private:
  struct Sampled {
    std::vector<Subtree> sample;
    std::vector<Subtree> rest;
  };

  Sampled cut_sample(const Tree& wide, std::span<const Subtree> subtrees, double radius,
                     std::uint64_t& nodes) {
    std::vector<Subtree> shuffled(subtrees.begin(), subtrees.end());
    std::ranges::shuffle(shuffled, random_);
    Frontier frontier(wide, radius);
    for (Subtree& subtree : shuffled) frontier.push(std::move(subtree));
    const double weight =
        std::clamp(tuning_.audit_share * frontier.weight(),
                   std::min(frontier.weight() / 100, kLeastSample), kLargestSample);
    Sampled parts;
    for (auto& piece : frontier.draw(weight, nodes)) parts.sample.push_back(piece.subtree);
    for (const auto& piece : frontier.pieces()) parts.rest.push_back(piece.subtree);
    return parts;
  }

  /// Empty if the sample proves far larger than its estimate.
  template <class Lanes>
  std::optional<AuditCounts> replay(const SearchSpace& space, double radius,
                                    const std::vector<Seed<Lanes>>& seeds) {
    const StageTuning defaults;
    Pipeline<Lanes> pipeline(space, radius, twin_, defaults);
    pipeline.add(seeds, true);
    while (pipeline.items() > 0) {
      if (static_cast<double>(pipeline.audit().nodes) > 4 * kLargestSample) return {};
      pipeline.advance(radius, [](const Path&) {});
    }
    return pipeline.audit();
  }

  template <class Lanes>
  SearchOutcome search_in(const SearchSpace& space, std::span<const Subtree> subtrees,
                          SearchClient& client) {
    SearchOutcome outcome;
    const double radius = client.radius();
    const Sampled parts = cut_sample(space.wide, subtrees, radius, outcome.nodes);
    const auto sample = seeds_of<Lanes>(space, parts.sample, radius, client, outcome);
    auto expected = std::async(std::launch::async, [&] { return replay(space, radius, sample); });

    Pipeline<Lanes> pipeline(space, radius, workspace_, tuning_);
    pipeline.add(seeds_of<Lanes>(space, parts.rest, radius, client, outcome), false);
    pipeline.add(sample, true);
    while (pipeline.items() > 0) {
      const std::uint64_t visited = pipeline.advance(client.radius(), [&](const Path& node) {
        walk_below(space.wide, node, client, outcome);
      });
      outcome.nodes += visited;
      const double overrun = client.overrun();
      if (overrun > tuning_.patience && pipeline.items() <= tuning_.hand_back_limit) {
        pipeline.hand_back(outcome.unfinished);
      } else if (overrun > 2 * tuning_.patience) {
        return {.unfinished = {}, .abandoned = true};
      }
    }

    const std::optional<AuditCounts> counts = expected.get();
    if (counts && outcome.unfinished.empty() && client.radius() == radius) {
      if (*counts != pipeline.audit()) {
        throw Fault(fmt::format(
            "the GPU computes wrongly: in a sample it found {} nodes and {} leaves, and the CPU {} "
            "and {}",
            pipeline.audit().nodes, pipeline.audit().surfaced, counts->nodes, counts->surfaced));
      }
      outcome.audited_nodes = counts->nodes;
    }
    return outcome;
  }

  Workspace workspace_;
  Workspace twin_;
  std::mt19937_64 random_;
  StageTuning tuning_;
};

}  // namespace

std::unique_ptr<Searcher> make_staged_searcher(std::unique_ptr<LaneDevice> device,
                                               std::uint64_t seed, StageTuning tuning) {
  return std::make_unique<StagedSearcher>(std::move(device), seed, tuning);
}

}  // namespace mohs::lattice
