#include "mpi/farm/turns.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

namespace mohs::farm {
namespace {

std::string device(const std::string& name) { return name + std::to_string(getpid()); }
bool never() { return false; }
bool at_once() { return true; }

TEST(Turns, GoToOneHolderOfADeviceAtATime) {
  Turns first(device("a"));
  Turns second(device("a"));
  Turns::Turn held = first.take(never);
  ASSERT_TRUE(held);
  EXPECT_FALSE(second.take(at_once));
  EXPECT_TRUE(Turns(device("b")).take(at_once));
  EXPECT_TRUE(second.take([&] {
    held.reset();
    return false;
  }));
}

TEST(Turns, DoNotWaitForEverOnAFrozenHolder) {
  const Turns::Turn frozen = Turns(device("a")).take(never);
  EXPECT_FALSE(Turns(device("a"), 0.01).take(never));
}

}  // namespace
}  // namespace mohs::farm
