#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/lattice/search_space.hpp"

namespace mohs::lattice {

/// What a search asks of its caller, always on the caller's thread.
class SearchClient {
 public:
  SearchClient() = default;
  SearchClient(const SearchClient&) = delete;
  SearchClient& operator=(const SearchClient&) = delete;
  virtual ~SearchClient() = default;

  /// It may shrink between calls, and never grows.
  virtual double radius() = 0;

  /// A leaf. Every vector within the radius arrives once, among a few that lie just outside.
  virtual void candidate(std::span<const std::int64_t> path) = 0;

  /// The seconds by which the search has outrun its budget: negative until then, and infinite
  /// when nobody wants the result any more.
  virtual double overrun() = 0;
};

struct SearchOutcome {
  std::uint64_t nodes = 0;
  /// Of those, how many were visited a second time, by the CPU, as a check.
  std::uint64_t audited_nodes = 0;
  /// What the budget left no time for.
  std::vector<Subtree> unfinished;
  /// Too much was left to hand back: the search and its candidates count for nothing.
  bool abandoned = false;
};

class Searcher {
 public:
  Searcher() = default;
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;
  virtual ~Searcher() = default;

  virtual SearchOutcome search(const SearchSpace& space, std::span<const Subtree> subtrees,
                               SearchClient& client) = 0;
};

}  // namespace mohs::lattice
