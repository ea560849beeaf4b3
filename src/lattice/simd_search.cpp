#include "src/lattice/simd_search.hpp"

#include <bit>
#include <utility>
#include <vector>

#include "src/lattice/lane_setup.hpp"
#include "src/lattice/simd_step.hpp"

namespace mohs::lattice {
namespace {

using Place = Cursor<SingleLanes>;
constexpr std::size_t kBatch = CursorQueue::kBatch;
constexpr std::size_t kColumn = CursorQueue::kColumn;

Place cursor_at(const CursorQueue& queue, std::size_t index) {
  return {static_cast<std::int32_t>(queue.columns[CursorQueue::kPosition + index]),
          std::bit_cast<float>(queue.columns[CursorQueue::kRoom + index])};
}

void set_cursor(CursorQueue& queue, std::size_t index, Place cursor) {
  queue.columns[CursorQueue::kPosition + index] = static_cast<std::uint32_t>(cursor.position);
  queue.columns[CursorQueue::kRoom + index] = std::bit_cast<std::uint32_t>(cursor.room);
}

Path path_at(const CursorQueue& queue, std::size_t index, int length) {
  Path path(length);
  for (int i = 0; i < length; ++i) {
    path[i] = unpack(queue.columns + CursorQueue::kPath + index, i, 8, kColumn);
  }
  return path;
}

class Sweep {
 public:
  Sweep(const SearchSpace& space, SearchClient& client, std::vector<std::uint32_t>& storage)
      : space_(space), client_(client), levels_(space.rank()), queues_(space.rank() + 2) {
    const auto words_at = [](std::size_t depth) { return (depth / 4 + 3) * kColumn; };
    std::size_t words = 0;
    for (std::size_t depth = 0; depth < queues_.size(); ++depth) words += words_at(depth);
    if (storage.size() < words) storage.resize(words);
    std::uint32_t* next = storage.data();
    for (std::size_t depth = 0; depth < queues_.size(); ++depth) {
      queues_[depth].columns = next;
      next += words_at(depth);
    }

    for (int depth = 0; depth < space.rank(); ++depth) {
      scales_.push_back(level_scale<SingleLanes>(space.fast, depth));
      SimdLevel& level = levels_[depth];
      level = {depth, std::vector<std::uint32_t>(2 * (depth / 4 + 1)), scales_[depth].ratio};
      for (int i = 0; i <= depth && depth + 1 < space.rank(); ++i) {
        pack(&level.mu[2 * (i / 4) + i % 2], i % 4 / 2, 16, space.fast.mu_row(depth + 1)[i]);
      }
    }
  }

  SearchOutcome run(std::span<const Subtree> subtrees) {
    const double radius = client_.radius();
    const float first_radius = lane_radius<SingleLanes>(radius);
    set_radius(first_radius);
    for (Seed<SingleLanes>& seed :
         seeds_of<SingleLanes>(space_, subtrees, radius, client_, outcome_)) {
      const int depth = static_cast<int>(seed.prefix.size());
      if (out_of_time_) {
        outcome_.unfinished.push_back({std::move(seed.prefix), seed.cursor.x()});
        continue;
      }
      if (radius_ != first_radius) {
        seed.cursor.tighten((first_radius - radius_) * scales_[depth].share);
      }
      enqueue(seed);
      if (queues_[depth].size >= kBatch) relieve(depth);
    }
    for (int depth = 0; depth < space_.rank(); ++depth) {
      CursorQueue& queue = queues_[depth];
      while (queue.size > 0 && !out_of_time_) relieve(depth);
      for (std::size_t i = 0; i < queue.size; ++i) {
        outcome_.unfinished.push_back({path_at(queue, i, depth), cursor_at(queue, i).x()});
      }
    }
    return std::move(outcome_);
  }

 private:
  void enqueue(const Seed<SingleLanes>& seed) {
    CursorQueue& queue = queues_[seed.prefix.size()];
    set_cursor(queue, queue.size, seed.cursor);
    for (std::size_t i = 0; i < seed.prefix.size(); ++i) {
      pack(queue.columns + CursorQueue::kPath + i / 4 * kColumn + queue.size,
           static_cast<int>(i % 4), 8, seed.prefix[i]);
    }
    ++queue.size;
  }

  /// Steps at `top`, and then on full batches, deepest first, until no queue holds a full batch.
  void relieve(int top) {
    constexpr unsigned kStepsPerPoll = 256;
    CursorQueue& surfaced = queues_.back();
    for (int depth = top; depth >= top && !out_of_time_;) {
      outcome_.nodes += simd_step(levels_[depth], queues_[depth], queues_[depth + 1], surfaced);
      for (std::size_t i = 0; i < surfaced.size; ++i) {
        walk_below(space_.wide, path_at(surfaced, i, depth + 1), client_, outcome_);
      }
      if (std::exchange(surfaced.size, 0) > 0 || ++steps_ % kStepsPerPoll == 0) {
        set_radius(lane_radius<SingleLanes>(client_.radius()));
        out_of_time_ = client_.overrun() > 0;
      }
      ++depth;
      while (depth >= top && queues_[depth].size < kBatch) --depth;
    }
  }

  void set_radius(float radius) {
    if (radius == radius_) return;
    for (int depth = 0; depth < space_.rank(); ++depth) {
      levels_[depth].gain = scales_[depth].growth * radius;
      CursorQueue& queue = queues_[depth];
      for (std::size_t i = 0; i < queue.size; ++i) {
        Place cursor = cursor_at(queue, i);
        cursor.tighten((radius_ - radius) * scales_[depth].share);
        set_cursor(queue, i, cursor);
      }
    }
    radius_ = radius;
  }

  const SearchSpace& space_;
  SearchClient& client_;
  std::vector<LevelScale<float>> scales_;
  std::vector<SimdLevel> levels_;
  /// One for each depth, one below the leaves that stays empty, and one for surfaced nodes.
  std::vector<CursorQueue> queues_;
  float radius_ = 0;
  unsigned steps_ = 0;
  bool out_of_time_ = false;
  SearchOutcome outcome_;
};

class SimdSearcher final : public Searcher {
 public:
  SearchOutcome search(const SearchSpace& space, std::span<const Subtree> subtrees,
                       SearchClient& client) override {
    if (space.precision != Precision::kSingle) {
      return WideSearcher().search(space, subtrees, client);
    }
    return Sweep(space, client, storage_).run(subtrees);
  }

 private:
  std::vector<std::uint32_t> storage_;
};

}  // namespace

std::unique_ptr<Searcher> make_simd_searcher() { return std::make_unique<SimdSearcher>(); }

}  // namespace mohs::lattice
