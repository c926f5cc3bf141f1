#include "host/process/stepping/pending_step.hpp"

#include <algorithm>

#include "host/process/stepping/key_names.hpp"

namespace ara::host {
namespace {

constexpr std::uint64_t default_ticks_until = 36'000;
constexpr std::size_t most_samples = 1000;

void read_mouse(const Json& mouse, Controls& controls) {
  try {
    controls.mouse_x = mouse.value("x", controls.mouse_x);
    controls.mouse_y = mouse.value("y", controls.mouse_y);
    controls.wheel = mouse.value("wheel", 0.0F);
    for (const Json& button : mouse.value("buttons", Json::array())) {
      if (button != "left" && button != "middle" && button != "right")
        throw std::runtime_error("a mouse button is \"left\", \"middle\" or \"right\", not " +
                                 to_text(button));
      controls.keys.insert("mouse_" + button.get<std::string>());
    }
  } catch (const Json::exception&) {
    throw std::runtime_error(R"(`mouse` must be like {"x": 10, "y": 20, "buttons": ["left"]})");
  }
}

}  // namespace

PendingStep::PendingStep(const Action& action, const Controls& last, const FindProbe& find_probe)
    : action_(action.id), until_(find_probe("until")), watch_(find_probe("watch")) {
  Json arguments = from_text(action.arguments);
  stops_on_fault_ = arguments.value("stop_on_fault", false);
  if (!arguments.contains("inputs")) {
    if (action.name == "replay") arguments.emplace("ticks", UINT64_MAX);
    if (until_) arguments.emplace("ticks", default_ticks_until);
    inputs_.push_back(read_input(arguments, last));
    return;
  }
  if (arguments.contains("ticks") || arguments.contains("keys") || arguments.contains("mouse"))
    throw std::runtime_error("with `inputs`, ticks, keys and mouse go in each entry");
  for (const Json& each : arguments["inputs"])
    inputs_.push_back(read_input(each, inputs_.empty() ? last : inputs_.back().controls));
}

PendingStep::Input PendingStep::read_input(const Json& given, const Controls& last) {
  Input input{given.value("ticks", std::uint64_t{1}), {.mouse_x = last.mouse_x, .mouse_y = last.mouse_y}};
  for (const Json& key : given.value("keys", Json::array())) {
    const std::string name = usual_key_name(key.get<std::string>());
    const std::string problem = problem_with_key(name);
    if (!problem.empty() && std::ranges::count(problems_, problem) == 0) problems_.push_back(problem);
    input.controls.keys.insert(name);
    uses_mouse_ |= name.starts_with("mouse_");
  }
  uses_mouse_ |= given.contains("mouse");
  if (given.contains("mouse")) read_mouse(given["mouse"], input.controls);
  return input;
}

const Controls* PendingStep::next(std::uint64_t tick) {
  if (samples_.empty()) sample(tick);
  while (!inputs_.empty() && inputs_.front().ticks == 0) inputs_.pop_front();
  return inputs_.empty() || stopped_ != nullptr ? nullptr : &inputs_.front().controls;
}

void PendingStep::advance(std::uint64_t tick) {
  if (!inputs_.empty()) --inputs_.front().ticks;
  sample(tick);
  try {
    if (until_ && stopped_ == nullptr && until_->holds()) stop("until");
  } catch (const std::runtime_error& error) {
    error_ = "at tick " + std::to_string(tick) + ", in `until`, " + error.what();
    stop("fault");
  }
}

void PendingStep::sample(std::uint64_t tick) {
  if (!watch_) return;
  try {
    OrderedJson value = watch_->value();
    if (!samples_.empty() && samples_.back().second == value) return;
    // The newest takes the last place, so the final value always shows.
    if (samples_.size() == most_samples) samples_.pop_back();
    samples_.emplace_back(tick, std::move(value));
  } catch (const std::runtime_error& error) {
    error_ = "at tick " + std::to_string(tick) + ", in `watch`, " + error.what();
    watch_.reset();
    stop("fault");
  }
}

void PendingStep::stop(const char* why) {
  if (stopped_ == nullptr) stopped_ = why;
}

void PendingStep::add_fault(const FaultEvent& fault) {
  faults_.push_back(fault);
  if (stops_on_fault_) stop("fault");
}

void PendingStep::outdate_probes() {
  if (!until_ && !watch_) return;
  error_ =
      "a reload changed types while the step ran, so its `until` and `watch` are out of date. Step again";
  until_.reset();
  watch_.reset();
  stop("fault");
}

Reply PendingStep::reply(const PlayerState& state, const OrderedJson& more) const {
  if (!error_.empty()) return {action_, true, error_};
  Reply reply{.id = action_, .problems = problems_};
  OrderedJson result = state_result(state, faults_);
  result["stopped"] = stopped_ != nullptr ? stopped_ : state.halted.empty() ? "ticks" : "fault";
  for (const auto& [tick, value] : samples_) result["samples"].push_back({{"tick", tick}, {"value", value}});
  if (samples_.size() == most_samples)
    reply.problems.emplace_back("`samples` has only the first 999 values and the last");
  result.update(more);
  reply.text = to_text(result);
  return reply;
}

OrderedJson state_result(const PlayerState& state, const std::vector<FaultEvent>& faults) {
  OrderedJson result{{"tick", state.tick}, {"paused", state.paused}, {"faults", OrderedJson::array()}};
  for (const FaultEvent& fault : faults)
    result["faults"].push_back({{"tick", fault.tick}, {"name", fault.name}, {"message", fault.message}});
  return result;
}

}  // namespace ara::host
