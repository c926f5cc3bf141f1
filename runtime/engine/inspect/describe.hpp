// The answer to the `schema` action: what the modules declare, with types, defaults and docs.
#pragma once

#include "runtime/data/json/json.hpp"
#include "runtime/engine/game/simulation.hpp"

namespace ara {

/// Constructs one value of each type, to read its defaults.
Json describe_program(Simulation& simulation);

}  // namespace ara
