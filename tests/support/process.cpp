#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace mohs::test {

Words mohs_command(const Words& arguments, int ranks) {
  Words command;
  if (ranks > 1) {
    command = {"mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"};
    // Keep all traffic on this machine's loopback and shared memory.
    command.insert(command.end(), {"--mca", "oob_tcp_if_include", "lo", "--mca", "pml", "ob1"});
    command.insert(command.end(), {"--mca", "btl", "self,vader", "-n", std::to_string(ranks)});
  }
  const char* chosen = std::getenv("MOHS_PROGRAM");
  command.emplace_back(chosen != nullptr ? chosen : MOHS_PROGRAM);
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

Words Outcome::messages() const {
  Words found;
  std::istringstream lines(err);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("mohs: ")) found.push_back(line);
  }
  return found;
}

Process::Process(const Words& command, const std::string& directory, const std::string& input) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, streams_.write("in", input).c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, streams_.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 2, streams_.write("err", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  Words words = command;
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const int error = posix_spawnp(&id_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command.front());
}

Process::~Process() {
  if (has_ended()) return;
  kill_all();
  waitpid(id_, nullptr, 0);
}

std::vector<pid_t> Process::children() const {
  std::vector<pid_t> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::ifstream stat(entry.path() / "stat");
    pid_t id = 0;
    pid_t parent = 0;
    std::string name;
    std::string state;
    if (stat >> id >> name >> state >> parent && parent == id_) found.push_back(id);
  }
  return found;
}

bool Process::has_ended() {
  int raw = 0;
  if (status_ < 0 && waitpid(id_, &raw, WNOHANG) == id_) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return status_ >= 0;
}

bool Process::wait_until(const std::function<bool()>& condition) {
  while (!condition()) {
    if (has_ended()) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

void Process::kill_all() {
  if (has_ended()) return;
  for (const pid_t child : children()) kill(child, SIGKILL);
  kill(id_, SIGKILL);
}

Outcome Process::finish() {
  wait_until([] { return false; });
  return {status_, read_file(streams_.path("out")), err_so_far()};
}

}  // namespace mohs::test
