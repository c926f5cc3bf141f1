#include "host/tool/mcp/stdio.hpp"

#include <iostream>
#include <thread>

#include "host/tool/control/socket.hpp"
#include "host/tool/mcp/mcp_server.hpp"

namespace ara::mcp {
namespace {

/// Keeps one byte more than a request may have, and skips the rest of the line. Empty at the end of input.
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

  // A thread, because input may be a plain file, which a loop cannot wait on.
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
