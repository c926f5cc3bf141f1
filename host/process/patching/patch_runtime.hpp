// Lets a process take patches: receives them from the supervisor, has them linked in the background, and
// commits them when the process calls poll(). It knows nothing of what the process does with the code.
#pragma once

#include "host/process/patching/connection.hpp"
#include "host/process/patching/exported_functions.hpp"
#include "host/process/patching/loader.hpp"
#include "host/process/patching/migrator.hpp"
#include "host/process/patching/module_guard.hpp"
#include "runtime/base/support/mailbox.hpp"

namespace ara::host {

/// The program whose code is patched. It overrides what it cares about. All calls come from within poll(),
/// unless they say otherwise.
class PatchTarget {
 public:
  virtual ~PatchTarget() = default;

  /// For `ara check`, in place of start(): what is wrong with the project, now that it has linked.
  virtual std::vector<Diagnostic> check(const Patch& /*first*/) { return {}; }
  /// After the first patch's initializers. Throws std::runtime_error to refuse the patch.
  virtual void start(Patch& /*first*/) {}

  /// Before each later patch that is not silent. An answer refuses the patch, and says why.
  virtual std::optional<std::string> objection_to(const Patch& /*patch*/) { return std::nullopt; }
  virtual std::vector<Migrator*> migrators_for(const Patch& /*patch*/) { return {}; }
  /// Follows each objection_to() that gave no answer.
  virtual void after_commit(const ReloadReport& /*report*/) {}
  /// For every patch, just before its verdict is sent.
  virtual void complete(Verdict& /*verdict*/) {}
  /// Once the verdict has been sent, for a patch that was applied and is not silent.
  virtual void on_applied(const ReloadReport& /*report*/) {}

  /// Any message but Launch and Patch.
  virtual void on_message(const ToPlayer& /*message*/) {}
  /// In the destructor of a module's variable. Also from the runtime's own destructor.
  virtual void on_fault(const Fault& /*fault*/) {}
  /// On the watchdog's thread: a call has hung, and cannot be interrupted.
  virtual void on_stuck(const Fault& /*fault*/) {}
  /// From a signal handler: whether it is safe to jump out of the module code that is running.
  virtual bool is_interruptible() const { return true; }
};

class PatchRuntime {
 public:
  /// Waits for the supervisor's Launch, and throws if there is none. The linker and the target must outlive
  /// it.
  PatchRuntime(Descriptor socket, PatchLinker& linker, FaultPolicy faults, PatchTarget& target);
  /// Destroys the modules' variables.
  ~PatchRuntime();

  /// Commits a linked patch, and passes on the other messages. Call it while this thread is in no module
  /// code.
  void poll();
  /// Sleeps, but only until poll() has something to do.
  void wait_until(Instant deadline) { mailbox_.wait_until(deadline); }
  /// On any thread: ends that sleep.
  void wake() {
    mailbox_.post([] {});
  }
  /// On any thread.
  void send(const FromPlayer& message) { connection_.send(message); }

  const Launch& launch() const { return launch_; }
  /// To put around every call into module code.
  Guard& guard() { return guard_; }
  /// A module function's stable address, or null. Patches that would take it away are refused from now on.
  void* bind(std::string_view name, std::string_view signature);

  /// Set once the process should end, as when the supervisor has gone. From then on poll() does nothing.
  std::optional<int> exit_status() const { return exit_status_; }
  void end(int status) { exit_status_ = exit_status_.value_or(status); }

 private:
  void receive(ToPlayer message);
  void conclude(LinkedPatch& linked);
  void check(LinkedPatch& linked);
  void load(LinkedPatch& linked);
  void reload(LinkedPatch& linked);
  std::vector<std::string> objections_to(const Patch& patch);
  std::function<void(const Fault&)> fault_reporter();

  PatchLinker& linker_;
  PatchTarget& target_;
  Connection connection_;
  Launch launch_;
  Mailbox mailbox_;
  ModuleGuard guard_;
  ExportedFunctions exports_;
  bool is_loaded_ = false;
  std::optional<int> exit_status_;
  Loader loader_;  // Last: its thread uses the mailbox and the connection.
};

}  // namespace ara::host
