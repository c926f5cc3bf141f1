#include "host/tool/mcp/stdio.hpp"

#include <iostream>
#include <thread>

#include "host/tool/control/socket.hpp"
#include "host/tool/mcp/mcp_server.hpp"

namespace ara::mcp {
namespace {

/// Truncates a long line to one byte over the limit, so that the caller can detect it. Empty at EOF.
std::optional<std::string> read_line() {
  std::string line;
  for (int byte = 0; (byte = ::getchar_unlocked()) != '\n';) {
    if (byte == EOF) return line.empty() ? std::nullopt : std::optional(line);
    if (line.size() <= control::max_request_size) line += static_cast<char>(byte);
  }
  return line;
}

}  // namespace

void serve_stdio(const std::filesystem::path& folder) {
  Loop loop;
  LoopPoster poster(loop);
  McpServer server(loop, folder, [](const std::string& line) { std::cout << line << '\n' << std::flush; });

  // Read on a thread, because input may be a regular file, which the event loop cannot poll.
  const std::jthread reader([&] {
    while (std::optional<std::string> line = read_line()) {
      poster.post([&server, line = std::move(*line)] {
        line.size() > control::max_request_size ? server.refuse_oversized_line() : server.receive(line);
      });
    }
    poster.post([&] { server.close([&] { loop.stop(); }); });
  });
  loop.run();
}

}  // namespace ara::mcp
