// Finds the marked declarations of a file and builds its schema. Mistakes are reported through the session.
#pragma once

#include "compiler_server/worker/fingerprints.hpp"

namespace ara::worker {

struct Reflection {
  Schema schema;
  std::map<std::string, Location> reflected_at;
  std::vector<const clang::FunctionDecl*> functions;  // All that the schema names.
};

Reflection reflect(Session& session, Fingerprints& prints);

}  // namespace ara::worker
