// The boundary around every call into module code.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/support/diagnostic.hpp"

namespace ara {

struct Fault {
  std::string name;  // The system, behaviour type, command or hook. Game fills it in.
  std::string message;
  std::vector<StackFrame> backtrace;
  ARA_FIELDS(name, message, backtrace)
};

/// This one catches exceptions only. The player's also survives crashes and hangs.
class Guard {
 public:
  virtual ~Guard() = default;

  /// On the tick thread. Calls nest, and a fault ends the innermost. It may leave `work` by longjmp.
  virtual std::optional<Fault> run(const std::function<void()>& work);
  /// On the thread that decodes assets.
  virtual std::optional<Fault> run_in_background(const std::function<void()>& work);
};

}  // namespace ara
