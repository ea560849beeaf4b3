#include "src/spelt/simd_step.hpp"

// Highway includes this file once for each instruction set, and chooses among them at run time.
// Vectors of no fixed size cannot form the arrays below.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/spelt/simd_step.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mohs::spelt::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
constexpr int kLanes = hn::MaxLanes(Floats());
constexpr int kVectors = 4;
constexpr float kLimit = 0x1p22F;

/// A value in each of kVectors * kLanes streams, and a bound on its magnitude. Bounds do not depend
/// on the coefficients, so that branches on them are predictable.
struct Bounded {
  hn::Vec<Floats> vectors[kVectors];
  float bound;

  HWY_INLINE Bounded(float constant, float limit) : bound(limit) {
    for (auto& vector : vectors) vector = hn::Set(Floats(), constant);
  }

  HWY_INLINE void reduce(int q) {
    const auto modulus = hn::Set(Floats(), static_cast<float>(q));
    const auto inverse = hn::Set(Floats(), 1 / static_cast<float>(q));
    for (auto& vector : vectors) {
      vector = hn::NegMulAdd(hn::Round(hn::Mul(vector, inverse)), modulus, vector);
    }
    bound = static_cast<float>(q >> 1);
  }
};

void step(const System& system, const StreamRow* state, StreamRow* results) {
  const Floats floats;
  const int q = system.q;
  const auto largest = static_cast<float>(q >> 1);
  float coefficients[256];
  for (int symbol = 0; symbol < q; ++symbol)
    coefficients[symbol] = static_cast<float>(centred(symbol, q));
  for (int first = 0; first < kCpuStreams; first += kVectors * kLanes) {
    const auto x = [&](int variable, int vector) HWY_ATTR {
      return hn::Load(floats, state[variable].values + first + vector * kLanes);
    };
    StreamRow* result = results;
    for (const Polynomial& polynomial : system.polynomials) {
      Bounded sum(coefficients[polynomial.constant], largest);
      // Adds factor * x[variable]. Each of the two parts may take half of the limit.
      const auto add = [&](const Bounded& factor, int variable) HWY_ATTR {
        if (sum.bound > kLimit / 2) sum.reduce(q);
        for (int i = 0; i < kVectors; ++i) {
          sum.vectors[i] = hn::MulAdd(factor.vectors[i], x(variable, i), sum.vectors[i]);
        }
        sum.bound += factor.bound * largest;
      };
      for (int variable = 0; variable < system.n; ++variable) {
        add(Bounded(coefficients[polynomial.linear[variable]], largest), variable);
      }
      const std::uint16_t* const end = polynomial.terms.data() + polynomial.terms.size();
      for (const std::uint16_t* term = polynomial.terms.data(); term != end; term += 2 + *term) {
        Bounded product(coefficients[term[1]], largest);
        for (int k = 0; k + 1 < *term; ++k) {
          for (int i = 0; i < kVectors; ++i) {
            product.vectors[i] = hn::Mul(product.vectors[i], x(term[2 + k], i));
          }
          product.bound *= largest;
          if (product.bound * largest > kLimit / 2) product.reduce(q);
        }
        add(product, term[1 + *term]);
      }
      sum.reduce(q);
      for (int i = 0; i < kVectors; ++i) {
        hn::Store(sum.vectors[i], floats, result->values + first + i * kLanes);
      }
      ++result;
    }
  }
}

}  // namespace mohs::spelt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mohs::spelt {

HWY_EXPORT(step);

void simd_step(const System& system, const StreamRow* state, StreamRow* results) {
  HWY_DYNAMIC_DISPATCH(step)(system, state, results);
}

}  // namespace mohs::spelt
#endif
