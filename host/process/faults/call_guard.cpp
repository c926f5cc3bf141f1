#include "host/process/faults/call_guard.hpp"

#include <cxxabi.h>

#include <csignal>
#include <cstring>
#include <iostream>
#include <sstream>
#include <utility>

#include "host/process/faults/call_stack.hpp"
#include "host/process/faults/signals.hpp"
#include "host/process/faults/watchdog.hpp"
#include "runtime/base/support/demangle.hpp"

namespace ara::host {
namespace {

/// The Itanium ABI's per-thread exception state. A longjmp out of a catch block leaves it stale.
struct ExceptionsInFlight {
  void* caught;
  unsigned uncaught;
};

std::terminate_handler earlier_terminate = nullptr;
std::uint64_t calls_begun = 0;

ExceptionsInFlight& exceptions_in_flight() {
  return *reinterpret_cast<ExceptionsInFlight*>(abi::__cxa_get_globals());
}

std::string describe_current_exception() {
  const std::string type = demangle(abi::__cxa_current_exception_type()->name());
  try {
    throw;
  } catch (const std::exception& exception) {
    return "threw " + type + ": " + exception.what();
  } catch (const char* text) {
    return std::string("threw: ") + text;
  } catch (const std::string& text) {
    return "threw: " + text;
  } catch (...) {
    return "threw a value of type " + type;
  }
}

std::string describe_signal(const Call& call) {
  std::ostringstream text;
  if (call.signal == SIGSEGV || call.signal == SIGBUS) {
    text << "crashed on a bad pointer (address 0x" << std::hex << call.bad_address << ", ";
  } else if (call.signal == SIGFPE) {
    text << "crashed on an integer division by zero or overflow (";
  } else if (call.signal == SIGABRT) {
    text << "aborted (";
  } else {
    text << "reached a trap, such as the end of a function that must return a value (";
  }
  text << "SIG" << sigabbrev_np(call.signal) << ")";
  return text.str();
}

std::string describe(const Call& call, const Watchdog* watchdog) {
  std::ostringstream text;
  if (call.ending == Ending::signal) {
    text << describe_signal(call);
  } else if (call.ending == Ending::stack_overflow) {
    text << "crashed on a stack overflow";
  } else if (call.ending == Ending::hang) {
    text << "hang: still running after " << std::chrono::duration<double>(watchdog->limit()).count() << " s";
  } else {
    text << call.message.view();
  }
  return text.str();
}

void on_terminate() {
  if (current_call == nullptr) return earlier_terminate();
  if (!std::current_exception()) fail_guarded_call("called std::terminate");
  fail_guarded_call(describe_current_exception() + ", where no exception may pass");
}

/// If the crash left the heap locked this never returns, and the watchdog ends the process.
void check_heap() {
  constexpr std::size_t beyond_thread_cache = 4096;
  void* volatile probe = std::malloc(beyond_thread_cache);
  std::free(probe);
  progress.recovering = false;
}

/// Returns false if `work` faulted. A separate function, so that no local variable changes between sigsetjmp
/// and siglongjmp.
[[gnu::noinline]] bool attempt(Call& call, const std::function<void()>& work) {
  if (sigsetjmp(call.escape, 0) != 0) return false;
  try {
    ara_call_recording_throws(&work, [](const std::function<void()>* function) { (*function)(); });
    return true;
  } catch (const abi::__forced_unwind&) {
    throw;
  } catch (...) {
    call.ending = Ending::failed;
    call.message.assign(describe_current_exception());
    return false;
  }
}

}  // namespace

CallGuard::CallGuard(GuardOptions options) {
  if (!options.catch_signals) return;
  handlers_ = std::make_unique<SignalHandlers>(options.module_code, std::move(options.interruptible));
  earlier_terminate = std::set_terminate(on_terminate);
  if (options.hang_limit.count() > 0) {
    watchdog_ = std::make_unique<Watchdog>(options.hang_limit, std::move(options.blocked));
  }
}

CallGuard::~CallGuard() {
  if (handlers_) std::set_terminate(earlier_terminate);
}

std::optional<CaughtFault> CallGuard::run(const std::function<void()>& work) {
  const std::uint64_t outer_number = progress.call.load(std::memory_order_relaxed);
  progress.thread.store(pthread_self(), std::memory_order_relaxed);
  progress.call.store(++calls_begun, std::memory_order_release);
  std::optional<CaughtFault> fault = run_unwatched(work);
  progress.call.store(outer_number, std::memory_order_release);
  return fault;
}

std::optional<CaughtFault> CallGuard::run_unwatched(const std::function<void()>& work) const {
  if (handlers_) SignalHandlers::prepare_thread();
  const ExceptionsInFlight exceptions = exceptions_in_flight();
  Call call;
  Call* const outer = std::exchange(current_call, &call);
  const bool returned = attempt(call, work);
  current_call = outer;
  if (returned) return std::nullopt;
  if (call.in_library) check_heap();
  exceptions_in_flight() = exceptions;
  for (const Held& held : call.held) held.undo(held.resource);
  return CaughtFault{describe(call, watchdog_.get()), call.frames.to_vector()};
}

void fail_guarded_call(std::string_view message) {
  if (current_call == nullptr) {
    std::cerr << "ara: " << message << '\n';
    std::abort();
  }
  current_call->message.assign(message);
  abandon(*current_call, Ending::failed);
}

void hold_until_fault(void* resource, void (*undo)(void*)) {
  if (current_call != nullptr) current_call->held.push_back({resource, undo});
}

void release_held(void* resource) {
  if (current_call == nullptr) return;
  std::erase_if(current_call->held, [&](const Held& held) { return held.resource == resource; });
}

}  // namespace ara::host
