// Calls an ARA_COMMAND with arguments given in JSON.
#pragma once

#include "runtime/data/json/json.hpp"
#include "runtime/engine/game/simulation.hpp"

namespace ara {

/// Returns the command's result, or null. Throws if the arguments are wrong, or the command is disabled or
/// faults.
Json call_command(Simulation& simulation, const std::string& name, const Json& arguments);

}  // namespace ara
