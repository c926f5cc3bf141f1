// Joins the schemas of a program's files.
#pragma once

#include "compiler_server/jobs/unit.hpp"

namespace ara::server {

/// The parts come in module and path order. Two types or commands of one name are errors.
Schema merge_schemas(const std::vector<const Facts*>& parts, std::vector<Diagnostic>& errors);

}  // namespace ara::server
