// Wraps every call into module code, and turns a failure there into a Fault.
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

/// The base class catches only exceptions. The player's subclass also recovers from crashes and hangs.
class Guard {
 public:
  virtual ~Guard() = default;

  /// Call on the tick thread. Calls may nest, and a fault ends only the innermost. An override may leave
  /// `work` by longjmp.
  virtual std::optional<Fault> run(const std::function<void()>& work);
  /// Like run, for the thread that decodes assets.
  virtual std::optional<Fault> run_in_background(const std::function<void()>& work);
};

}  // namespace ara
