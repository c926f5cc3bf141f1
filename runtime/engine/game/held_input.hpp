// What stands behind ara::Input.
#pragma once

#include <ara/input.hpp>

#include "runtime/engine/game/controls.hpp"

namespace ara {

class HeldInput final : public Input {
 public:
  std::set<std::string, std::less<>> keys;
  std::set<std::string, std::less<>> previous_keys;

  void advance(const Controls& controls);
};

}  // namespace ara
