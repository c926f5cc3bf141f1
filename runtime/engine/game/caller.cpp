#include "runtime/engine/game/caller.hpp"

#include <algorithm>
#include <stdexcept>

namespace ara {

Caller::Caller(Guard& guard, LiveWorld& world, std::function<void(const Fault&)> on_fault)
    : guard_(guard), world_(world), on_fault_(std::move(on_fault)) {}

std::optional<Fault> Caller::attempt(const std::string& name, const std::function<void()>& work) {
  const LiveWorld::Depth depth = world_.depth();
  std::optional<Fault> fault = guard_.run(work);
  if (!fault) return std::nullopt;
  fault->name = name;
  // Apply the edits that `work` queued before the fault. That runs destructors, which may crash too, so
  // retry: each destructor runs only once.
  constexpr int most_attempts = 1000;
  for (int attempts = 0; attempts < most_attempts; ++attempts) {
    world_.unwind_to(depth);
    if (!guard_.run([&] { world_.settle(); })) break;
  }
  world_.unwind_to(depth);
  return fault;
}

std::optional<Fault> Caller::run(const std::string& name, const std::function<void()>& work) {
  std::optional<Fault> fault = attempt(name, work);
  if (fault) report(*fault);
  return fault;
}

void Caller::require(const std::string& name, const std::function<void()>& work) {
  if (const std::optional<Fault> fault = attempt(name, work))
    throw std::runtime_error(name + ": " + fault->message);
}

void Caller::report(const Fault& fault) const {
  if (on_fault_) on_fault_(fault);
}

std::vector<std::string> Caller::disabled() const {
  std::vector<std::string> names;
  for (const auto& [identity, name] : disabled_) names.push_back(name);
  std::ranges::sort(names);
  return names;
}

}  // namespace ara
