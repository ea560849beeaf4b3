#include <fmt/format.h>
#include <primesieve.hpp>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "mohs/core/errors.hpp"
#include "src/cofactor/generate/generate.hpp"
#include "src/cofactor/generate/lattice.hpp"
#include "src/cofactor/generate/roots.hpp"
#include "src/cofactor/generate/sieve.hpp"
#include "src/core/bits_of.hpp"

namespace mohs::cofactor {
namespace {

/// The size of the norms is taken once for this many cells of a row.
constexpr int kStretch = 128;

/// Allows for the powers of primes, which the sieve does not see.
constexpr int kSlackBits = 4;

constexpr int kMaxBarrenLattices = 64;

void require_range(std::string_view what, std::int64_t value, int lowest, int highest) {
  if (value < lowest || value > highest) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", what, lowest, highest, value));
  }
}

void check(const SurvivorRequest& request) {
  require_range("the side of q", request.q_side, 0, kSides - 1);
  if (request.first_q > kMaxFirstQ) {
    throw InputError(fmt::format("the first q must be at most 2^48, not {}", request.first_q));
  }
  for (int side = 0; side < kSides; ++side) {
    const auto [lim, lpb, mfb] = request.bounds[side];
    require_range(fmt::format("lpb{}", side), lpb, 1, kMaxLpb);
    require_range(fmt::format("mfb{}", side), mfb, 0, kMaxMfb);
    if (lim > std::min(kMaxGeneratedLim, std::uint64_t{1} << lpb)) {
      throw InputError(fmt::format(
          "to generate survivors, lim{0} must be at most 2^28 and at most 2^lpb{0}, not {1}", side,
          lim));
    }
  }
}

std::uint64_t choose_first_q(const SurvivorRequest& request) {
  constexpr std::uint64_t kLeastChosen = 1 << 16;
  if (request.first_q != 0) return request.first_q;
  const std::uint64_t start = std::max(request.bounds[request.q_side].lim, kLeastChosen);
  return start + 1 + std::mt19937_64(request.seed)() % (start / 2);
}

/// A sieved side, and the tests that `las` puts its cofactors to.
struct Side {
  int index;
  SideBounds bounds;
  SideSieve sieve;
  int wanted_bits = 0;  ///< What the sieve must find in a cell of the current stretch.
  mpz_class cofactor{};

  /// A product of k primes in (lim, 2^lpb) is above lim^k and has at most k lpb bits.
  bool has_possible_size(mpz_class& scratch) const {
    if (cofactor == 1) return true;
    const int bits = bits_of(cofactor);
    if (bits > bounds.mfb) return false;
    mpz_ui_pow_ui(scratch.get_mpz_t(), bounds.lim, (bits + bounds.lpb - 1) / bounds.lpb);
    return cofactor > scratch;
  }

  /// By Fermat's test, which no prime fails.
  bool may_be_too_large_a_prime(mpz_class& scratch) const {
    if (bits_of(cofactor) <= bounds.lpb) return false;
    scratch = 2;
    mpz_powm(scratch.get_mpz_t(), scratch.get_mpz_t(), cofactor.get_mpz_t(), cofactor.get_mpz_t());
    return scratch == 2;
  }
};

class Siever {
 public:
  Siever(const PolynomialPair& pair, const SurvivorRequest& request,
         const std::function<void(std::string_view)>& write)
      : pair_(pair), request_(request), write_(write), remaining_(request.count) {
    for (int side = 0; side < kSides; ++side) {
      const SideBounds& bounds = request.bounds[side];
      if (bounds.lim != 0)
        sides_.push_back({side, bounds, SideSieve(pair.sides[side], bounds.lim)});
    }
  }

  bool is_done() const { return remaining_ == 0; }

  /// Writes survivors until the region or the count is used up. Returns whether there were any.
  bool sieve(const QLattice& lattice) {
    lattice_ = lattice;
    has_header_ = false;
    for (Side& side : sides_) side.sieve.start(lattice);
    for (int j = 1; j < kSieveHeight && !is_done(); ++j) {
      for (Side& side : sides_) side.sieve.sieve_row(j);
      for (int i = -kSieveWidth / 2; i < kSieveWidth / 2; i += kStretch) search_stretch(i, j);
      if (!text_.empty()) write_(text_);
      text_.clear();
    }
    return has_header_;
  }

 private:
  /// The one of (a, b) and (-a, -b) with b >= 0.
  std::pair<std::int64_t, std::uint64_t> point(int i, int j) const {
    const std::int64_t b = lattice_.b(i, j);
    return {b < 0 ? -lattice_.a(i, j) : lattice_.a(i, j), std::abs(b)};
  }

  mpz_class norm_without_q(const Side& side, int i, int j) const {
    const auto [a, b] = point(i, j);
    mpz_class value = norm(pair_.sides[side.index], a, b);
    if (side.index == request_.q_side) {
      mpz_divexact_ui(value.get_mpz_t(), value.get_mpz_t(), lattice_.q);
    }
    return value;
  }

  void search_stretch(int first, int j) {
    for (Side& side : sides_) {
      const int bits = bits_of(norm_without_q(side, first + kStretch / 2, j));
      side.wanted_bits = bits - side.bounds.mfb - kSlackBits;
    }
    for (int i = first; i < first + kStretch && !is_done(); ++i) {
      // Nearly every cell fails here, and a branch for each side would often be mispredicted.
      int shortfall = 0;
      for (const Side& side : sides_) {
        shortfall = std::max(shortfall, side.wanted_bits - side.sieve.smooth_bits(i));
      }
      if (shortfall == 0 && is_survivor(i, j)) print(i, j);
    }
  }

  /// Exact, and leaves the cofactors in sides_.
  bool is_survivor(int i, int j) {
    if (i == 0 || std::gcd(i, j) != 1) return false;
    // The lattice has index q, so that is the only factor that a and b can still share.
    if (lattice_.b(i, j) % static_cast<std::int64_t>(lattice_.q) == 0) return false;
    for (Side& side : sides_) {
      side.cofactor = norm_without_q(side, i, j);
      if (side.cofactor == 0) return false;
      side.sieve.remove_primes(i, side.cofactor);
      if (!side.has_possible_size(scratch_) || side.may_be_too_large_a_prime(scratch_))
        return false;
    }
    return true;
  }

  void print(int i, int j) {
    const auto out = std::back_inserter(text_);
    if (!std::exchange(has_header_, true)) {
      fmt::format_to(out, "# q = ({}, {}, {})\n", lattice_.q, lattice_.root, request_.q_side);
    }
    const auto [a, b] = point(i, j);
    if (request_.bare) {
      fmt::format_to(out, "{} {}\n", a, b);
    } else if (sides_.size() < kSides) {
      fmt::format_to(out, "{} {} 0 0\n", a, b);
    } else {
      fmt::format_to(out, "{} {} {} {}\n", a, b, sides_[0].cofactor.get_str(),
                     sides_[1].cofactor.get_str());
    }
    --remaining_;
  }

  const PolynomialPair& pair_;
  const SurvivorRequest& request_;
  const std::function<void(std::string_view)>& write_;
  std::uint64_t remaining_;
  std::vector<Side> sides_;
  QLattice lattice_{};
  bool has_header_ = false;
  std::string text_;
  mpz_class scratch_;
};

}  // namespace

void generate_survivors(const PolynomialPair& pair, const SurvivorRequest& request,
                        const std::function<void(std::string_view)>& write) {
  check(request);
  if (request.count == 0) return;
  Siever siever(pair, request, write);
  const int skew = skew_bits(pair);
  const std::uint64_t first_q = choose_first_q(request);
  // Versions of primesieve differ on whether an iterator includes its start.
  primesieve::iterator primes(first_q - 1);
  for (int barren = 0;;) {
    const std::uint64_t q = primes.next_prime();
    if (q < first_q) continue;
    for (const std::uint64_t root : roots_modulo(pair.sides[request.q_side], q)) {
      barren = siever.sieve(reduced_lattice(q, root, skew)) ? 0 : barren + 1;
      if (siever.is_done()) return;
      if (barren == kMaxBarrenLattices) {
        throw InputError(fmt::format(
            "the bounds are too tight for these polynomials: {} special-q in a row, up to {}, "
            "gave no survivor; raise mfb, lpb or lim",
            barren, q));
      }
    }
  }
}

}  // namespace mohs::cofactor
