// Calls module code under the guard, puts the world in order after a fault, and remembers what is disabled.
#pragma once

#include <map>
#include <string>

#include "runtime/base/support/guard.hpp"
#include "runtime/engine/ecs/live_world.hpp"

namespace ara {

class Caller {
 public:
  Caller(Guard& guard, LiveWorld& world, std::function<void(const Fault&)> on_fault);

  /// The fault is the caller's to deal with.
  std::optional<Fault> attempt(const std::string& name, const std::function<void()>& work);
  /// A fault is reported.
  std::optional<Fault> run(const std::string& name, const std::function<void()>& work);
  /// A fault is thrown, as a std::runtime_error.
  void require(const std::string& name, const std::function<void()>& work);

  void report(const Fault& fault) const;

  /// `identity` tells apart file-local functions of one name.
  void disable(const std::string& identity, const std::string& name) { disabled_[identity] = name; }
  bool is_disabled(const std::string& identity) const { return disabled_.contains(identity); }
  std::vector<std::string> disabled() const;
  void enable_all() { disabled_.clear(); }

 private:
  Guard& guard_;
  LiveWorld& world_;
  std::function<void(const Fault&)> on_fault_;
  std::map<std::string, std::string> disabled_;
};

}  // namespace ara
