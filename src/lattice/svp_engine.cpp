#include "src/lattice/svp_engine.hpp"

#include <algorithm>
#include <utility>

#include "src/core/wire.hpp"
#include "src/lattice/frontier.hpp"
#include "src/lattice/simd_search.hpp"
#include "src/lattice/staged_search.hpp"
#include "src/lattice/svp_messages.hpp"

namespace mohs::lattice {
namespace {

/// Settles one task's candidates, and trades news of the radius with the other tasks.
class TaskClient final : public SearchClient {
 public:
  TaskClient(const SvpSetup& setup, const SvpTask& task, TaskContext& context)
      : unit_(setup.unit), context_(context), tally_(setup.basis, setup.query, task.radius_sq) {
    adopt_radius();
  }

  double radius() override {
    if (const std::optional<Bytes> bulletin = context_.news()) {
      tally_.shrink(decode<mpz_class>(*bulletin));
      adopt_radius();
    }
    return radius_;
  }

  void candidate(std::span<const std::int64_t> path) override {
    tally_.add(path);
    if (tally_.radius_sq() == radius_sq_) return;
    adopt_radius();
    context_.hint(encode(tally_.findings().best));
  }

  double overrun() override { return context_.overrun(); }

  const Findings& findings() const { return tally_.findings(); }

 private:
  void adopt_radius() {
    radius_sq_ = tally_.radius_sq();
    radius_ = quotient(radius_sq_, unit_);
  }

  const mpz_class& unit_;
  TaskContext& context_;
  Tally tally_;
  mpz_class radius_sq_;
  double radius_ = 0;
};

class SvpEngine final : public Engine {
 public:
  SvpEngine(std::shared_ptr<const SvpSetup> setup, std::unique_ptr<Searcher> searcher)
      : setup_(std::move(setup)), searcher_(std::move(searcher)) {}

  TaskResult run(const Bytes& payload, TaskContext& context) override {
    const auto task = decode<SvpTask>(payload);
    std::optional<SearchSpace> pruned;
    if (task.head_start < 1) pruned.emplace(setup_->space).prune(task.head_start);
    const SearchSpace& space = pruned ? *pruned : setup_->space;

    TaskClient client(*setup_, task, context);
    const double first_radius = client.radius();
    const SvpResult result{searcher_->search(space, task.subtrees, client), client.findings()};
    if (result.outcome.abandoned) return {encode(result), 0};
    if (result.outcome.unfinished.empty()) return {encode(result), 1};

    const Frontier scales(space.wide, first_radius);
    const auto weigh = [&](const std::vector<Subtree>& subtrees) {
      double sum = 1;
      for (const Subtree& subtree : subtrees) sum += scales.weigh(subtree);
      return sum;
    };
    return {encode(result),
            std::max(0.0, 1 - weigh(result.outcome.unfinished) / weigh(task.subtrees))};
  }

 private:
  std::shared_ptr<const SvpSetup> setup_;
  std::unique_ptr<Searcher> searcher_;
};

}  // namespace

EngineFactory svp_engines(const Bytes& setup, DeviceOpener open_device) {
  return [shared = std::make_shared<const SvpSetup>(decode<SvpSetup>(setup)),
          open_device = std::move(open_device)](std::optional<int> gpu) {
    return std::make_unique<SvpEngine>(
        shared, gpu ? make_staged_searcher(open_device(*gpu), shared->seed) : make_simd_searcher());
  };
}

}  // namespace mohs::lattice
