#include "host/tool/supervisor/child.hpp"

#include "runtime/base/project_paths/install.hpp"

namespace ara::supervisor {

Child::Child(Loop& loop, ProcessOptions options, Callbacks callbacks) : exit_notice_(loop) {
  SocketPair sockets = make_socket_pair();
  options.descriptors.push_back(sockets.theirs.get());
  process_.emplace(loop, options, [this, on_exit = std::move(callbacks.on_exit)](ExitStatus status) {
    // Call on_exit from a timer, which is cancelled if one of the last messages destroys this object.
    exit_notice_.start({}, [on_exit, status] { on_exit(status); });
    if (pipe_) pipe_->drain();
  });
  pipe_.emplace(loop, std::move(sockets.ours), std::move(callbacks.on_message), [] {});
}

Child::Child(Loop& loop, Callbacks callbacks) : exit_notice_(loop) {
  pipe_.emplace(loop, Descriptor(parent_descriptor), std::move(callbacks.on_message),
                [on_exit = std::move(callbacks.on_exit)] { on_exit({}); });
}

ProcessOptions helper_program(std::string_view name) {
  return {.arguments = {install_prefix() / "libexec/ara" / name}, .own_session = true};
}

}  // namespace ara::supervisor
