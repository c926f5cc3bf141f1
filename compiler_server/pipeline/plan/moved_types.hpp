// Which of the world's values get a new address at an L3, whether or not their layout changes.
#pragma once

#include "compiler_server/pipeline/plan/running.hpp"

namespace ara::server {

/// Gives `pointer_to` each such type and each of its bases. `modules` are those that swap.
std::set<DeclarationId> pointers_left_dangling(const Running& running, const Schema& next,
                                               const std::vector<ModuleChange>& modules);

}  // namespace ara::server
