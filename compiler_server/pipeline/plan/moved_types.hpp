// Finds the types whose values in the world get a new address at an L3, even if their layout is unchanged.
#pragma once

#include "compiler_server/pipeline/plan/running.hpp"

namespace ara::server {

/// Returns pointer_to(T) for each type T that moves, and for its bases. `modules` are those being swapped.
std::set<DeclarationId> pointers_left_dangling(const Running& running, const Schema& next,
                                               const std::vector<ModuleChange>& modules);

}  // namespace ara::server
