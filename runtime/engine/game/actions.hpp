// The actions that read and change the world, from JSON arguments to a JSON result. See docs/actions.md.
#pragma once

#include <string>
#include <string_view>

#include "runtime/engine/game/game.hpp"

namespace ara {

class Game;
class Simulation;

bool is_world_action(std::string_view action);
/// Throws a std::runtime_error with a message for the user.
std::string perform_action(Game& game, Simulation& simulation, std::string_view action,
                           std::string_view arguments);

}  // namespace ara
