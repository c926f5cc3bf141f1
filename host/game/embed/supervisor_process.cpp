#include "host/game/embed/supervisor_process.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <filesystem>
#include <system_error>

#include "runtime/base/ipc/channel.hpp"

namespace ara {
namespace {

namespace fs = std::filesystem;

std::vector<detail::EmbeddedProject>& registered_projects() {
  static std::vector<detail::EmbeddedProject> projects;
  return projects;
}

/// This code is in lib/ara/, under the same prefix.
fs::path ara_program() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(ara_program), &library);
  return fs::canonical(library.dli_fname).parent_path().parent_path().parent_path() / "bin" / "ara";
}

std::vector<std::string> play_command(const detail::EmbeddedProject& project) {
  std::vector<std::string> command{ara_program(), "play", project.root, "--embedded"};
  for (const std::string& folder : project.include_dirs) command.push_back("--include=" + folder);
  for (const std::string& define : project.defines) command.push_back("--define=" + define);
  return command;
}

pid_t spawn(std::vector<std::string> command, int socket) {
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t descriptors;
  posix_spawn_file_actions_init(&descriptors);
  posix_spawn_file_actions_adddup2(&descriptors, socket, parent_descriptor);
  posix_spawn_file_actions_addclosefrom_np(&descriptors, parent_descriptor + 1);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, arguments[0], &descriptors, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&descriptors);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
  return pid;
}

}  // namespace

detail::ProjectRegistration::ProjectRegistration(EmbeddedProject project) {
  registered_projects().push_back(std::move(project));
}

namespace host {

detail::EmbeddedProject find_embedded_project(const std::string& project) {
  const auto& known = registered_projects();
  const fs::path folder = fs::absolute(project);
  for (const detail::EmbeddedProject& candidate : known) {
    if (candidate.name == project || fs::weakly_canonical(candidate.root) == fs::weakly_canonical(folder)) {
      return candidate;
    }
  }
  // Another project, such as a copy, still gets the engine's includes and defines.
  detail::EmbeddedProject other = known.empty() ? detail::EmbeddedProject{} : known.front();
  other.root = folder;
  return other;
}

SupervisorProcess::SupervisorProcess(const detail::EmbeddedProject& project) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a socket");
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  pid_ = spawn(play_command(project), theirs.get());
}

SupervisorProcess::~SupervisorProcess() {
  socket_ = {};
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace host
}  // namespace ara
