#include "host/process/patching/module_guard.hpp"

#include <algorithm>

namespace ara::host {
namespace {

/// The compiler's thunks, through which Ara enters module code, mean nothing to the user.
bool is_glue(const StackFrame& frame) {
  return frame.function.starts_with("__ara") || frame.function.starts_with("void ara::detail::");
}

bool in_project(const StackFrame& frame) { return !frame.where.file.empty() && frame.where.file[0] != '/'; }

}  // namespace

ModuleGuard::ModuleGuard(const PatchLinker& linker, std::filesystem::path root, FaultPolicy policy,
                         std::function<bool()> interruptible, std::function<void(const Fault&)> blocked)
    : linker_(linker),
      root_(std::move(root)),
      guard_({.module_code = linker.module_code(),
              .catch_signals = policy.signal_handlers,
              .hang_limit = std::chrono::milliseconds(static_cast<std::int64_t>(policy.hang_seconds * 1000)),
              .interruptible = std::move(interruptible),
              .blocked = [this, blocked = std::move(blocked)](const CaughtFault& caught) {
                blocked(*explain(caught));
              }}) {}

std::optional<Fault> ModuleGuard::run(const std::function<void()>& work) { return explain(guard_.run(work)); }

std::optional<Fault> ModuleGuard::run_in_background(const std::function<void()>& work) {
  return explain(guard_.run_unwatched(work));
}

std::optional<Fault> ModuleGuard::explain(const std::optional<CaughtFault>& caught) const {
  if (!caught) return std::nullopt;
  Fault fault{.message = caught->message, .backtrace = linker_.backtrace(caught->frames, root_)};
  while (fault.backtrace.size() > 1 && is_glue(fault.backtrace.back())) fault.backtrace.pop_back();
  return fault;
}

Diagnostic diagnose(const std::string& subject, const Fault& fault) {
  const auto frame = std::ranges::find_if(fault.backtrace, in_project);
  return {.where = frame == fault.backtrace.end() ? Location{} : frame->where,
          .message = subject + ": " + fault.message};
}

}  // namespace ara::host
