// Builds the patch that takes the player from the running code to the newest.
#pragma once

#include "compiler_server/pipeline/plan/difference.hpp"
#include "compiler_server/pipeline/plan/plan.hpp"

namespace ara::server {

struct PlannedStep {
  Plan plan;  // Without its journal entry.
  Step step;
};

PlannedStep plan_step(const std::string& root, const Sources& sources, const Running& running,
                      const PlanOptions& options);

bool is_hot(const Sources& sources, const std::set<std::string>& edited_modules, const std::string& module);

}  // namespace ara::server
