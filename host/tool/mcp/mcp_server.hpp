// A Model Context Protocol server. It supports versions with an `initialize` handshake (up to 2025-11-25),
// and the stateless one that puts the version in every request (2026-07-28). It receives and sends lines of
// text, and knows nothing of stdio.
#pragma once

#include <map>

#include "host/tool/control/remote.hpp"

namespace ara::mcp {

class McpServer {
 public:
  McpServer(Loop& loop, const std::filesystem::path& folder,
            std::function<void(const std::string&)> send_line);

  void receive(const std::string& line);
  void refuse_oversized_line();
  /// Gives running calls a moment to finish, stops a game that this server started, then calls `on_closed`.
  void close(std::function<void()> on_closed);

 private:
  struct Request {
    OrderedJson id;
    OrderedJson params;
    bool stateless = false;  // Uses the protocol version that has no handshake.
  };
  struct RunningCall {
    explicit RunningCall(Loop& loop) : progress_timer(loop) {}
    control::Remote::CallId id = 0;
    Timer progress_timer;
  };

  void handle(const OrderedJson& message);
  void handle_request(const std::string& method, Request request);
  bool check_envelope(const std::string& method, Request& request);
  void initialize(const Request& request);
  void call_tool(const Request& request);
  OrderedJson result_of(const std::string& action, const OrderedJson& arguments,
                        const control::Answer& answer) const;
  void report_progress(const std::string& key, const OrderedJson& token, const std::string& action,
                       int seconds);
  void forget_call(const std::string& key);
  void finish_closing();

  void respond(const Request& request, OrderedJson result);
  void refuse(const OrderedJson& id, int code, const std::string& message, const OrderedJson& data = {});

  Loop& loop_;
  std::function<void(const std::string&)> send_line_;
  control::Remote remote_;
  bool initialized_ = false;
  std::map<std::string, RunningCall> calls_;  // By the text of the request's id.
  Timer close_timer_;
  std::function<void()> on_closed_;
};

}  // namespace ara::mcp
