// A `step` or a `replay` that is under way: the input for each of its ticks, when to stop, and what it has
// seen.
#pragma once

#include <algorithm>
#include <deque>

#include "host/process/stepping/probe.hpp"
#include "runtime/protocol/controls.hpp"
#include "runtime/protocol/player.hpp"

namespace ara::host {

class PendingStep {
 public:
  /// The mouse stays where `last` has it, unless the action moves it. Throws std::runtime_error.
  PendingStep(const Action& action, const Controls& last, const FindProbe& find_probe);

  std::uint64_t action() const { return action_; }
  bool uses_mouse() const { return uses_mouse_; }
  bool holds_keys() const {
    return std::ranges::any_of(inputs_, [](const Input& input) { return !input.controls.keys.empty(); });
  }
  /// The next tick's input, or null once the step is over.
  const Controls* next(std::uint64_t tick);
  /// Call after that tick.
  void advance(std::uint64_t tick);
  void add_fault(const FaultEvent& fault);
  void cancel() { inputs_.clear(); }
  /// The snippets no longer suit the game's types.
  void outdate_probes();
  /// `more` is added to the result.
  Reply reply(const PlayerState& state, const OrderedJson& more = OrderedJson::object()) const;

 private:
  struct Input {
    std::uint64_t ticks = 1;
    Controls controls;
  };

  Input read_input(const Json& given, const Controls& last);
  void sample(std::uint64_t tick);
  void stop(const char* why);

  std::uint64_t action_;
  std::deque<Input> inputs_;
  std::optional<Probe> until_;
  std::optional<Probe> watch_;
  bool stops_on_fault_ = false;
  bool uses_mouse_ = false;
  const char* stopped_ = nullptr;
  std::vector<std::pair<std::uint64_t, OrderedJson>> samples_;
  std::vector<FaultEvent> faults_;
  std::vector<std::string> problems_;
  std::string error_;
};

/// The result of `pause` and `resume`, which a step's adds to.
OrderedJson state_result(const PlayerState& state, const std::vector<FaultEvent>& faults = {});

}  // namespace ara::host
