// Turns the signals of a crash or a hang into the end of the current guarded call. Linux on x86-64.
#pragma once

#include "host/process/faults/call.hpp"
#include "host/process/faults/call_guard.hpp"

namespace ara::host {

/// Installed for its lifetime. A signal from outside a guarded call goes to the handler that was there
/// before.
class SignalHandlers {
 public:
  SignalHandlers(AddressRange module_code, std::function<bool()> interruptible);
  ~SignalHandlers();
  SignalHandlers(const SignalHandlers&) = delete;
  SignalHandlers& operator=(const SignalHandlers&) = delete;

  /// Gives this thread a stack for the handlers, so that they can run once its own is full.
  static void prepare_thread();
};

/// Asks the thread to end the call that `progress.overdue` names, if it can reach module code.
void interrupt(pthread_t thread);

/// Records the frames, and jumps back to where the call began.
[[noreturn]] void abandon(Call& call, Ending ending);

}  // namespace ara::host
