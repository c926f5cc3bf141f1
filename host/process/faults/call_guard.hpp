// Calls module code so that a throw, a crash or a hang ends that call and not the process.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ara::host {

struct AddressRange {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  bool contains(std::uintptr_t address) const { return begin <= address && address < end; }
};

struct CaughtFault {
  std::string message;
  std::vector<std::uintptr_t> frames;  // An address within each frame's current instruction, innermost first.
};

struct GuardOptions {
  AddressRange module_code;   // Where a hung call may be abandoned: no library is part way through its work.
  bool catch_signals = true;  // Without them, only exceptions and failed assertions are caught.
  std::chrono::milliseconds hang_limit{5000};  // Zero turns the watchdog off.
  /// If set, a hung call is ended only while this is true. It is called in a signal handler.
  std::function<bool()> interruptible;
  /// Told, on the watchdog's thread, of a hung call that cannot be interrupted.
  std::function<void(const CaughtFault&)> blocked;
};

class SignalHandlers;
class Watchdog;

/// One per process. Calls may nest.
class CallGuard {
 public:
  explicit CallGuard(GuardOptions options);
  ~CallGuard();

  /// On one thread at a time. After a crash or a hang, the destructors of the call's local variables have not
  /// run.
  std::optional<CaughtFault> run(const std::function<void()>& work);
  /// Likewise on any other thread, with no watchdog.
  std::optional<CaughtFault> run_unwatched(const std::function<void()>& work) const;

 private:
  std::unique_ptr<SignalHandlers> handlers_;
  std::unique_ptr<Watchdog> watchdog_;  // After handlers_: it sends them signals.
};

/// Ends this thread's guarded call as a fault. Outside one, it prints the message and aborts.
[[noreturn]] void fail_guarded_call(std::string_view message);

/// Between these two, a fault that abandons the call passes `resource` to `undo`.
void hold_until_fault(void* resource, void (*undo)(void*));
void release_held(void* resource);

}  // namespace ara::host
