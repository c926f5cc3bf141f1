// Which types could hold an object of which others.
#pragma once

#include "compiler_server/program/running.hpp"

namespace ara::server {

/// The types given, and all that lead to one of them through fields, pointers, template arguments and derived
/// classes. `any_type` and `any_closure` count like types.
std::set<DeclarationId> could_hold(const Running& running, const std::set<DeclarationId>& types);

}  // namespace ara::server
