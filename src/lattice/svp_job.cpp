#include "src/lattice/svp_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/core/hash.hpp"
#include "src/core/wire.hpp"
#include "src/lattice/basis_text.hpp"
#include "src/lattice/svp_plan.hpp"

namespace mohs::lattice {
namespace {

using Goal = SvpQuery::Goal;

/// Checkpoints store this, so its recipe cannot change.
std::string fingerprint_of(const Basis& generators, const SvpQuery& query) {
  std::string text = fmt::format("svp {} {} {}\n", static_cast<int>(query.goal),
                                 query.radius_sq ? query.radius_sq->get_str() : "-", query.reduce);
  for (const Vector& row : generators) {
    for (const mpz_class& entry : row) text += entry.get_str(16) + ' ';
    text += '\n';
  }
  return hash_of(text);
}

std::string abbreviated(const mpz_class& number) {
  std::string digits = number.get_str();
  if (digits.size() <= 20) return digits;
  return fmt::format("{}.{}e{}", digits[0], digits.substr(1, 5), digits.size() - 1);
}

}  // namespace

SvpJob::SvpJob(Basis generators, SvpQuery query, std::uint64_t seed) : seed_(seed) {
  state_.fingerprint = fingerprint_of(generators, query);
  state_.query = std::move(query);
  state_.basis = std::move(generators);
}

SvpJob::SvpJob(const Record& saved, std::uint64_t seed)
    : state_(svp_state_from(saved)), seed_(seed) {}

NominalRates SvpJob::nominal_rates() const {
  constexpr double kWideRate = 3e7;
  if (space_.precision == Precision::kSingle || !prepared()) return {5e8, 2.5e11};
  return {kWideRate, space_.precision == Precision::kDouble ? 2e10 : kWideRate};
}

void SvpJob::prepare(const std::shared_future<double>& farm_rate) {
  const bool has_searched = state_.stage == SvpState::Stage::kSearching && state_.passes.empty();
  if (!has_searched) {
    const std::optional<GramSchmidt> basis = advance_plan(state_, carried_, farm_rate);
    if (!basis) return;
    if (basis->rank() > 0) space_ = search_space(*basis, state_.radius_sq);
  }
  unit_ = state_.radius_sq;
  tally_.emplace(state_.basis, state_.query, state_.radius_sq)
      .add(std::exchange(state_.findings, {}));
  if (!finished()) open_pass(std::exchange(state_.pending, {}));
  close_finished_passes();
}

void SvpJob::open_pass(const std::vector<Frontier::Piece>& pieces) {
  Tree tree = space_.wide;
  tree.prune(state_.passes.front());
  frontier_.emplace(std::move(tree), quotient(state_.radius_sq, unit_));
  for (const Frontier::Piece& piece : pieces) frontier_->push(piece.subtree, piece.correction);
}

void SvpJob::close_finished_passes() {
  while (!finished() && leased_.empty() && frontier_->pieces().empty()) {
    state_.passes.erase(state_.passes.begin());
    if (finished()) return;
    tally_->forget_count();
    open_pass({});
    for (Subtree& root : half_tree(space_.rank())) frontier_->push(std::move(root));
  }
}

void SvpJob::follow_radius() {
  if (tally_->radius_sq() == state_.radius_sq) return;
  state_.radius_sq = tally_->radius_sq();
  frontier_->shrink(quotient(state_.radius_sq, unit_));
  bulletin_ = encode(state_.radius_sq);
}

Bytes SvpJob::engine_setup() const {
  return encode(SvpSetup{state_.basis, state_.query, unit_, space_, seed_});
}

std::optional<Task> SvpJob::draw(TaskId id, double weight) {
  // Below this a task would be all overhead, and rank 0 would do the searching by cutting.
  constexpr double kLeastWeight = 1000;
  std::vector<Frontier::Piece> pieces;
  while (pieces.empty()) {
    close_finished_passes();
    if (finished() || frontier_->pieces().empty()) return std::nullopt;
    std::uint64_t nodes = 0;
    pieces = frontier_->draw(std::max(weight, kLeastWeight), nodes);
    state_.nodes += static_cast<double>(nodes);
  }
  SvpTask task{state_.passes.front(), state_.radius_sq, {}};
  double drawn = 0;
  for (const Frontier::Piece& piece : pieces) {
    task.subtrees.push_back(piece.subtree);
    drawn += piece.weight;
  }
  leased_.emplace(id, std::move(pieces));
  return Task{encode(task), drawn};
}

void SvpJob::commit(TaskId id, Bytes&& result) {
  auto [outcome, findings] = decode<SvpResult>(result);
  std::vector<Frontier::Piece> pieces = std::move(leased_.extract(id).mapped());
  if (outcome.abandoned) {
    // The task was far larger than its estimate. Believing it larger makes the next cut finer.
    constexpr double kCorrectionStep = 4;
    for (Frontier::Piece& piece : pieces) {
      frontier_->push(std::move(piece.subtree), kCorrectionStep * piece.correction);
    }
    if (!findings.best.empty()) tally_->note(findings.best);
  } else {
    state_.nodes += static_cast<double>(outcome.nodes);
    state_.audited_nodes += static_cast<double>(outcome.audited_nodes);
    tally_->add(findings);
    for (Subtree& subtree : outcome.unfinished) frontier_->push(std::move(subtree));
  }
  follow_radius();
  close_finished_passes();
}

void SvpJob::hear(const Bytes& hint) {
  if (finished()) return;
  tally_->note(decode<Path>(hint));
  follow_radius();
}

double SvpJob::undrawn_weight() const { return frontier_ ? frontier_->weight() : 0; }

Record SvpJob::save() const {
  if (!prepared()) return to_record(state_, {state_.pending}, state_.findings);
  std::vector<std::span<const Frontier::Piece>> pending;
  if (frontier_) pending.emplace_back(frontier_->pieces());
  for (const auto& [id, pieces] : leased_) pending.emplace_back(pieces);
  return to_record(state_, pending, tally_->findings());
}

Progress SvpJob::progress() const {
  Progress progress{"searching", state_.nodes, undrawn_weight(), "nodes", {}};
  for (const auto& [id, pieces] : leased_) {
    for (const Frontier::Piece& piece : pieces) progress.left += piece.weight;
  }
  if (state_.stage != SvpState::Stage::kSearching) {
    progress.phase = state_.block_size > 0 ? fmt::format("reducing, past BKZ-{}", state_.block_size)
                                           : "reducing";
    return progress;
  }
  if (state_.passes.size() > 1) progress.phase = "scouting for a short vector";
  const Findings& findings = prepared() ? tally_->findings() : state_.findings;
  if (!state_.query.shrinks()) {
    progress.best = fmt::format("{} vectors", findings.count);
  } else if (!findings.best.empty()) {
    progress.best = "squared norm " + abbreviated(state_.radius_sq);
  }
  return progress;
}

Counts SvpJob::counts() const {
  return {{"nodes", state_.nodes}, {"audited_nodes", state_.audited_nodes}};
}

/// A job that was reopened after its search has no space, and builds one only to answer this.
Precision SvpJob::precision() const {
  if (space_.rank() > 0 || state_.basis.empty()) return space_.precision;
  return search_space(GramSchmidt::of_size_reduced(state_.basis).value(), unit_).precision;
}

Facts SvpJob::facts() const {
  Facts facts{{"block_size", std::int64_t{state_.block_size}}};
  if (!prepared()) return facts;
  facts["rank"] = std::int64_t{state_.lattice_rank};
  facts["precision"] = std::string(name_of(precision()));
  if (!tally_->findings().best.empty()) facts["norm_sq"] = tally_->best_norm_sq().get_str();
  if (finished()) facts["vectors"] = static_cast<std::int64_t>(tally_->findings().count);
  return facts;
}

std::uint64_t SvpJob::count() const {
  // The best vector was known before the complete pass, or was found by it: either way a search
  // that has not counted it has skipped a part of the tree.
  const Findings& findings = tally_->findings();
  if (!findings.best.empty() && findings.count == 0) {
    throw Fault("the search missed a vector that is known to exist");
  }
  return findings.count;
}

std::vector<Vector> SvpJob::vectors() const {
  if (count() == 0) return {};
  if (state_.query.goal != Goal::kList) return {tally_->best_vector()};

  Combiner combiner(state_.basis);
  std::vector<std::pair<mpz_class, Vector>> checked;
  for (std::span paths(tally_->findings().listed); !paths.empty();) {
    mpz_class norm_sq = combiner.combine(paths.first(state_.basis.size()));
    if (norm_sq == 0 || norm_sq > state_.radius_sq) throw Fault("a listed vector fails its check");
    checked.emplace_back(std::move(norm_sq), combiner.vector());
    paths = paths.subspan(state_.basis.size());
  }
  std::ranges::sort(checked, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : a.second > b.second;
  });
  if (std::ranges::adjacent_find(checked) != checked.end())
    throw Fault("a vector was listed twice");
  std::vector<Vector> sorted;
  sorted.reserve(checked.size());
  for (auto& entry : checked) sorted.push_back(std::move(entry.second));
  return sorted;
}

Job::Answer SvpJob::answer() const {
  if (state_.lattice_rank == 0) return {{}, "the basis has no nonzero vector"};
  if (state_.query.goal == Goal::kCount) return {fmt::format("{}\n", count()), {}};
  if (count() == 0) {
    return {{}, "no nonzero vector has a squared norm of at most " + abbreviated(state_.radius_sq)};
  }
  Answer answer;
  for (const Vector& vector : vectors()) answer.text += format_vector(vector) + '\n';
  return answer;
}

}  // namespace mohs::lattice
