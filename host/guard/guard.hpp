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
  std::chrono::milliseconds hang_limit{5000};       // Zero turns the watchdog off.
  std::function<void(const std::string&)> blocked;  // Given a call's name, on the watchdog's thread.
};

class SignalHandlers;
class Watchdog;

/// One per process, used by one thread at a time. Calls may nest.
class Guard {
 public:
  explicit Guard(GuardOptions options);
  ~Guard();

  /// After a crash or a hang, the destructors of the call's local variables have not run.
  std::optional<CaughtFault> run(std::string_view name, void (*function)(void*), void* argument);

  template <class Function>
  std::optional<CaughtFault> run(std::string_view name, Function function) {
    return run(name, [](void* erased) { (*static_cast<Function*>(erased))(); }, &function);
  }

 private:
  std::unique_ptr<SignalHandlers> handlers_;
  std::unique_ptr<Watchdog> watchdog_;  // After handlers_: it sends them signals.
};

/// Ends this thread's guarded call as a fault. Outside one, it prints the message and aborts.
[[noreturn]] void fail_guarded_call(std::string_view message);

/// Between these two, a fault that abandons the call passes `resource` to `undo`.
void hold_until_fault(void* resource, void (*undo)(void*));
void release_held(void* resource);

bool debugger_attached();

}  // namespace ara::host
