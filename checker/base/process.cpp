#include "base/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <sstream>
#include <thread>

#include "base/errors.hpp"
#include "base/interrupts.hpp"
#include "base/resident_memory.hpp"

extern char** environ;

namespace workbook {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kWatchInterval = 25ms;
constexpr std::size_t kKeptOfEchoedOutput = 1 << 20;

class Pipe {
 public:
  Pipe() {
#ifdef __linux__
    const bool made = pipe2(ends_.data(), O_CLOEXEC) == 0;
#else
    const bool made = pipe(ends_.data()) == 0;  // spawn() keeps these from other children.
#endif
    if (!made) throw Unavailable(fmt::format("cannot make a pipe: {}", strerror(errno)));
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close_reader();
    close_writer();
  }

  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_reader() { close_end(ends_[0]); }
  void close_writer() { close_end(ends_[1]); }

 private:
  static void close_end(int& end) {
    if (end >= 0) close(end);
    end = -1;
  }

  std::array<int, 2> ends_{-1, -1};
};

// A child that leads a process group. The whole group is killed when this goes.
class ProcessGroup {
 public:
  explicit ProcessGroup(pid_t leader) : leader_(leader) {}
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    kill(-leader_, SIGKILL);
    while (waitpid(leader_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  pid_t id() const { return leader_; }

  // How the leader ended, if it has. It stays unreaped, so that its number cannot be reused.
  std::optional<siginfo_t> ended() const {
    siginfo_t info{};
    waitid(P_PID, leader_, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid == leader_ ? std::optional(info) : std::nullopt;
  }

 private:
  pid_t leader_;
};

std::vector<std::string> environment_for(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!command.environment.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Command& command, int out, int err) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (command.pass_stdin) {
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDIN_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  if (!command.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
  }

  // A session rather than just a group: a background group would be stopped on reading a terminal.
  short flags = POSIX_SPAWN_SETSID;
#ifdef __APPLE__
  flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#endif
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, flags);

  const std::vector<std::string> environment = environment_for(command);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, command.argv.front().c_str(), &actions, &attributes,
                                 c_strings(command.argv).data(), c_strings(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw Unavailable(fmt::format("cannot start {}: {}", command.argv.front(), strerror(error)));
  }
  return pid;
}

// Gathers what a child writes to its two pipes.
struct Listener {
  Echo echo;
  Pipe out;
  Pipe err;
  std::string text;
  std::size_t total_bytes = 0;

  // Waits a while for output, and returns whether there was any.
  bool listen(std::chrono::milliseconds patience) {
    std::array<pollfd, 2> waiting{{{out.reader(), POLLIN, 0}, {err.reader(), POLLIN, 0}}};
    if (poll(waiting.data(), waiting.size(), static_cast<int>(patience.count())) <= 0) return false;
    if (waiting[0].revents != 0) take(out, echo == Echo::kStdout ? stdout : stderr);
    if (waiting[1].revents != 0) take(err, stderr);
    return true;
  }

  bool both_closed() const { return out.reader() < 0 && err.reader() < 0; }

  void take(Pipe& pipe, FILE* echo_to) {
    std::array<char, 1 << 16> chunk;
    const ssize_t size = read(pipe.reader(), chunk.data(), chunk.size());
    if (size == 0) pipe.close_reader();
    if (size <= 0) return;
    total_bytes += size;
    text.append(chunk.data(), size);
    if (echo == Echo::kNone) return;
    std::fwrite(chunk.data(), 1, size, echo_to);
    std::fflush(echo_to);
    if (text.size() > 2 * kKeptOfEchoedOutput) text.erase(0, kKeptOfEchoedOutput);
  }
};

}  // namespace

Outcome run(const Command& command) {
  throw_if_interrupted();
  Listener listener{command.echo};
  const Pipe& err = command.echo == Echo::kStdout ? listener.err : listener.out;
  const ProcessGroup group(spawn(command, listener.out.writer(), err.writer()));
  listener.out.close_writer();
  listener.err.close_writer();

  const Limits& limits = command.limits;
  const auto started = Clock::now();
  auto next_watch = started + kWatchInterval;
  const auto finish = [&](Ending ending, int code = 0) {
    return Outcome{ending, code, std::move(listener.text)};
  };

  while (true) {
    // Asked before listening, so that all that the child wrote is heard before we return.
    const std::optional<siginfo_t> ended = group.ended();
    if (ended) kill(-group.id(), SIGKILL);
    const bool heard = listener.listen(ended || listener.both_closed() ? 0ms : kWatchInterval);
    throw_if_interrupted();

    if (limits.output_bytes != 0 && listener.total_bytes > limits.output_bytes) {
      return finish(Ending::kTooMuchOutput);
    }
    if (ended && !heard) {
      return finish(ended->si_code == CLD_EXITED ? Ending::kExited : Ending::kSignalled,
                    ended->si_status);
    }
    if (listener.both_closed()) std::this_thread::sleep_for(500us);

    const auto now = Clock::now();
    if (now < next_watch) continue;
    next_watch = now + kWatchInterval;
    if (limits.time != 0ms && now - started > limits.time) return finish(Ending::kOutOfTime);
    if (limits.memory_bytes != 0 && resident_bytes(group.id()) > limits.memory_bytes) {
      return finish(Ending::kOutOfMemory);
    }
  }
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path program = std::filesystem::path(folder) / name;
    if (access(program.c_str(), X_OK) == 0 && !is_directory(program)) return program;
  }
  return std::nullopt;
}

}  // namespace workbook
