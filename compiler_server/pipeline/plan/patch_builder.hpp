// Builds the patch that takes the player from the running code to the newest.
#pragma once

#include "compiler_server/pipeline/plan/difference.hpp"
#include "compiler_server/pipeline/plan/plan.hpp"

namespace ara::server {

struct PlannedEntry {
  Plan plan;  // Without its journal entry.
  JournalEntry entry;
};

PlannedEntry plan_entry(const std::string& root, const UnitIndex& sources, const Running& running,
                        const PlanOptions& options);

bool is_hot(const UnitIndex& sources, const std::set<std::string>& edited_modules, const std::string& module);

}  // namespace ara::server
