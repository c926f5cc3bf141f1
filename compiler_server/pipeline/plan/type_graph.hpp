// Finds the types that can contain, or point to, an object of a given type.
#pragma once

#include "compiler_server/pipeline/plan/running.hpp"

namespace ara::server {

/// The types given, and all that lead to one of them through fields, pointers, template arguments and derived
/// classes. `any_type` and `any_closure` count like types.
std::set<DeclarationId> could_hold(const Running& running, const std::set<DeclarationId>& types);

/// Whether a std::function or std::any may hold an object that leads to one of these types. Lambdas among
/// them do not count: an old one goes on running its own code.
bool is_held_erased(const Running& running, std::set<DeclarationId> types);

}  // namespace ara::server
