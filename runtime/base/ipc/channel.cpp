#include "runtime/base/ipc/channel.hpp"

#include <sys/socket.h>

#include <cerrno>

namespace ara {
namespace {

bool send_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

bool receive_all(int descriptor, char* into, std::size_t size) {
  while (size > 0) {
    const ssize_t received = ::recv(descriptor, into, size, 0);
    if (received < 0 && errno == EINTR) continue;
    if (received <= 0) return false;
    into += received;
    size -= static_cast<std::size_t>(received);
  }
  return true;
}

}  // namespace

std::string frame_of(std::string_view bytes) {
  const auto size = static_cast<FrameSize>(bytes.size());
  std::string frame(reinterpret_cast<const char*>(&size), sizeof size);
  return frame.append(bytes);
}

bool send_frame(int descriptor, std::string_view bytes) {
  return bytes.size() <= max_frame_size && send_all(descriptor, frame_of(bytes));
}

std::optional<std::string> receive_frame(int descriptor) {
  FrameSize size = 0;
  if (!receive_all(descriptor, reinterpret_cast<char*>(&size), sizeof size) || size > max_frame_size)
    return {};
  std::string bytes(size, '\0');
  if (!receive_all(descriptor, bytes.data(), size)) return {};
  return bytes;
}

}  // namespace ara
