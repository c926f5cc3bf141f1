// The changes that no running player can take.
#pragma once

#include "compiler_server/pipeline/plan/running.hpp"
#include "compiler_server/pipeline/plan/unit_index.hpp"

namespace ara::server {

/// None if the newest code can be applied in the process.
std::optional<std::string> why_restart(const UnitIndex& sources, const Running& running);

/// The unwatched headers of the sources that have been parsed since the running code.
std::map<std::string, Hash> newly_read_outside_inputs(const UnitIndex& sources, const Touched& touched);

}  // namespace ara::server
