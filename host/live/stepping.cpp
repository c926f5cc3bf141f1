#include "host/live/stepping.hpp"

#include <nlohmann/json.hpp>

namespace ara::host {
namespace {

using nlohmann::json;

std::uint64_t read_ticks(const json& ticks) {
  constexpr double most = 1e15;
  const double count = ticks.is_number() ? ticks.get<double>() : -1;
  if (count < 0 || count > most || count != std::floor(count)) {
    throw std::runtime_error("`ticks` must be a whole number from 0 to 10^15");
  }
  return static_cast<std::uint64_t>(count);
}

void read_keys(const json& keys, Controls& controls) {
  const auto is_name = [](const json& key) { return key.is_string(); };
  if (!keys.is_array() || !std::all_of(keys.begin(), keys.end(), is_name)) {
    throw std::runtime_error(R"(`keys` must be a list of names, such as ["left", "space"])");
  }
  for (const json& key : keys) controls.keys.insert(key.get<std::string>());
}

void read_mouse(const json& mouse, Controls& controls) {
  try {
    controls.mouse_x = mouse.value("x", controls.mouse_x);
    controls.mouse_y = mouse.value("y", controls.mouse_y);
    for (const json& button : mouse.value("buttons", json::array())) {
      controls.keys.insert("mouse_" + button.get<std::string>());
    }
  } catch (const json::exception&) {
    throw std::runtime_error(R"(`mouse` must be like {"x": 10, "y": 20, "buttons": ["left"]})");
  }
}

}  // namespace

Step read_step(const Action& action, const Controls& mouse_from) {
  const json arguments = json::parse(action.arguments);
  Step step{.action = action.id, .controls = {.mouse_x = mouse_from.mouse_x, .mouse_y = mouse_from.mouse_y}};
  if (arguments.contains("ticks")) step.ticks_left = read_ticks(arguments["ticks"]);
  if (arguments.contains("keys")) read_keys(arguments["keys"], step.controls);
  if (arguments.contains("mouse")) read_mouse(arguments["mouse"], step.controls);
  return step;
}

std::string write_step_result(const PlayerState& state, const std::vector<FaultEvent>& faults) {
  json result{{"tick", state.tick}, {"paused", state.paused}, {"faults", json::array()}};
  for (const FaultEvent& fault : faults) {
    result["faults"].push_back({{"tick", fault.tick}, {"name", fault.name}, {"message", fault.message}});
  }
  return result.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace ara::host
