// Finds the asset handles that components, behaviours and resources hold.
#pragma once

#include "runtime/engine/game/simulation.hpp"

namespace ara {

/// Starts loading the assets whose handles came from a scene or snapshot, and not from Assets::load. An asset
/// of a module-defined type loads at its first `get` instead, since only that call supplies its `decode`.
void load_held_assets(Simulation& simulation);

/// Builds the report for a decode. For a deleted file, it names the types that still hold a handle to it.
AssetReport report_on(const AssetOutcome& outcome, Simulation& simulation);

}  // namespace ara
