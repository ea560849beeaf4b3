#include "mpi/farm/turns.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

namespace mohs::farm {
namespace {

Turns::Turn lock(const std::string& name, const std::function<bool()>& gives_up) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  auto holder = std::make_unique<Descriptor>(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  while (bind(holder->get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    if (errno != EADDRINUSE || gives_up()) return nullptr;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return holder;
}

}  // namespace

Turns::Turns(const std::string& device_identity, double patience)
    : name_(fmt::format("mohs-{}-{}", getuid(), device_identity)), patience_(patience) {}

Turns::Turn Turns::take(const std::function<bool()>& gives_up) {
  const double start = clock_.seconds();
  if (start < ignored_until_) return nullptr;
  const auto has_waited_enough = [&] {
    if (clock_.seconds() < start + patience_) return gives_up();
    ignored_until_ = clock_.seconds() + 20 * patience_;
    return true;
  };
  // Whoever is next holds this second lock, or the last holder would always get in again first.
  const Turn next_in_line = lock(name_ + "-next", has_waited_enough);
  return next_in_line ? lock(name_, has_waited_enough) : nullptr;
}

}  // namespace mohs::farm
