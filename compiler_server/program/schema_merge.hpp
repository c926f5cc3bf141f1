// Joins the schemas of a program's files.
#pragma once

#include "compiler_server/unit/unit.hpp"

namespace ara::server {

struct SchemaPart {
  const Schema* schema;
  const std::map<std::string, Location>* reflected_at;
};

/// The parts come in module and path order. Two types or commands of one name are errors.
Schema merge_schemas(const std::vector<SchemaPart>& parts, std::vector<Diagnostic>& errors);

}  // namespace ara::server
