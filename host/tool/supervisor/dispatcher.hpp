// Turns a client's JSON request into a call on the session, and its outcome back into JSON.
#pragma once

#include "host/tool/control/answer.hpp"
#include "host/tool/control/json.hpp"
#include "host/tool/supervisor/supervisor.hpp"

namespace ara::supervisor {

class Dispatcher {
 public:
  Dispatcher(Supervisor& supervisor, const EventLog& events) : supervisor_(supervisor), events_(events) {}

  /// Every failure comes as an answer. Gives what to call if the client hangs up; that may be empty.
  std::function<void()> dispatch(std::string_view request, const control::OnAnswer& answer);
  /// Answers those who asked for `stop`.
  void on_session_end();

 private:
  using Json = control::Json;
  using OnAnswer = control::OnAnswer;

  std::function<void()> forward(const std::string& action, Json arguments, const OnAnswer& answer);
  void start(const OnAnswer& answer);
  void stop(const OnAnswer& answer);
  void read(const Json& arguments, const OnAnswer& answer);
  void write(const Json& arguments, const OnAnswer& answer);
  Json events(const std::string& client, const Json& arguments);
  Json report_of(const ReloadReport& report) const;
  Json asset_report(const std::string& path, std::uint64_t after) const;

  Supervisor& supervisor_;
  const EventLog& events_;
  std::map<std::string, std::uint64_t> cursors_;  // By client.
  std::vector<OnAnswer> stoppers_;
};

}  // namespace ara::supervisor
