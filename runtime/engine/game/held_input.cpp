#include "runtime/engine/game/held_input.hpp"

#include <utility>

namespace ara {
namespace {

const HeldInput& held(const Input* input) { return *static_cast<const HeldInput*>(input); }

}  // namespace

void HeldInput::advance(const Controls& controls) {
  previous_keys = std::exchange(keys, controls.keys);
  mouse = {controls.mouse_x, controls.mouse_y};
}

bool Input::down(std::string_view key) const { return held(this).keys.contains(key); }
bool Input::pressed(std::string_view key) const {
  return down(key) && !held(this).previous_keys.contains(key);
}
bool Input::released(std::string_view key) const {
  return !down(key) && held(this).previous_keys.contains(key);
}
bool Input::any_down() const { return !held(this).keys.empty(); }

}  // namespace ara
