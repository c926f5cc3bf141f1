// The player's guard around module code: it survives crashes and hangs, and says where they happened.
#pragma once

#include <filesystem>

#include "host/process/patching/patch_linker.hpp"
#include "runtime/base/support/guard.hpp"

namespace ara::host {

struct FaultPolicy {
  bool signal_handlers = true;
  double hang_seconds = 5;
};

class ModuleGuard final : public Guard {
 public:
  /// `blocked` is called on another thread, for a hung call that cannot be interrupted.
  ModuleGuard(const PatchLinker& linker, std::filesystem::path root, FaultPolicy policy,
              std::function<bool()> interruptible, std::function<void(const Fault&)> blocked);

  std::optional<Fault> run(const std::function<void()>& work) override;
  std::optional<Fault> run_in_background(const std::function<void()>& work) override;

 private:
  std::optional<Fault> explain(const std::optional<CaughtFault>& caught) const;

  const PatchLinker& linker_;
  std::filesystem::path root_;
  CallGuard guard_;
};

/// Turns a fault into an error, located at the innermost stack frame that is in a project file.
Diagnostic diagnose(const std::string& subject, const Fault& fault);

}  // namespace ara::host
