// The compile server, as if it never died: one that exits or hangs is started again from the journal, and is
// asked again what the last one left unanswered.
#pragma once

#include <map>

#include "host/tool/supervisor/child.hpp"
#include "runtime/base/support/clock.hpp"
#include "runtime/protocol/server.hpp"

namespace ara::supervisor {

class ServerLink {
 public:
  struct Callbacks {
    std::function<void(FromServer)> on_message;        // All but replies.
    std::function<void(const std::string&)> on_death;  // With the cause.
  };

  ServerLink(Loop& loop, Start start, Callbacks callbacks);

  int pid() const { return child_ ? child_->pid() : 0; }
  /// Whether it has died several times running, with no work done in between.
  bool keeps_dying() const;

  void sync(std::function<void(const Synced&)> on_reply);
  void read(std::string path, std::function<void(const ReadReply&)> on_reply);
  void write(WriteRequest request, std::function<void(const WriteReply&)> on_reply);

  /// Answers the last PatchOffer. A server that died meanwhile is replaced only now, when the journal is
  /// sure.
  void give_verdict(const Verdict& verdict);
  void set_debugger(bool attached);
  /// In place of a verdict, when the player runs no code any more: the next patch is a first load.
  void start_over();
  /// Gives the server a moment to write its cache and end its workers, and calls once it has gone.
  void close(std::function<void()> on_closed);

 private:
  struct Request {
    ToServer message;
    std::function<void(const FromServer&)> on_reply;
  };
  struct JournalEntry {
    std::string bytes;
    bool restarts = false;
  };

  template <class Reply, class Message>
  void request(Message message, std::function<void(const Reply&)> on_reply);
  void send(const ToServer& message);
  void launch();
  void receive(std::string_view bytes);
  void check_pulse();
  void on_death(const std::string& cause);
  void fail_requests(const std::string& cause);
  void schedule_launch();

  Loop& loop_;
  Start start_;  // What the next server is told: it holds the journal.
  Callbacks callbacks_;
  std::optional<Child> child_;
  std::optional<JournalEntry> offered_;  // Of the patch that awaits its verdict.
  std::map<std::uint64_t, Request> requests_;
  std::uint64_t last_token_ = 0;
  std::function<void()> on_closed_;
  Instant last_heard_ = Clock::now();
  int deaths_ = 0;
  int missed_pulses_ = 0;
  Timer timer_;  // The next pulse; or, with no child, the next launch.
};

}  // namespace ara::supervisor
