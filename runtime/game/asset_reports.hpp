// Tells the user what became of the assets that changed.
#pragma once

#include "runtime/game/simulation.hpp"

namespace ara {

/// For a deleted file, looks through the world for the types that still hold a handle to it.
AssetReport report_on(const AssetOutcome& outcome, Simulation& simulation);

}  // namespace ara
