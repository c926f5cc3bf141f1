// The arguments and results of `pause`, `resume` and `step`, to and from JSON.
#pragma once

#include <vector>

#include "runtime/engine/game/controls.hpp"
#include "runtime/protocol/player.hpp"

namespace ara::host {

/// A `step` action that is under way.
struct PendingStep {
  std::uint64_t action = 0;
  std::uint64_t ticks_left = 1;
  Controls controls;
  std::vector<FaultEvent> faults;
};

/// The mouse position comes from `mouse_from` unless the action sets it. Throws std::runtime_error.
PendingStep read_step(const Action& action, const Controls& mouse_from);

std::string write_step_result(const PlayerState& state, const std::vector<FaultEvent>& faults);

}  // namespace ara::host
