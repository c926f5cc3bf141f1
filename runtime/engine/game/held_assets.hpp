// The assets that the world's values hold handles to.
#pragma once

#include "runtime/engine/game/simulation.hpp"

namespace ara {

/// For handles that came from a file and not from Assets::load. Those of a module's own kind wait for their
/// first `get`, which is what brings their `decode`.
void load_held_assets(Simulation& simulation);

/// For a deleted file, looks through the world for the types that still hold a handle to it.
AssetReport report_on(const AssetOutcome& outcome, Simulation& simulation);

}  // namespace ara
