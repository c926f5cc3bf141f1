// Finds the marked declarations of a file and builds their schema. Errors are reported through the
// TranslationUnit.
#pragma once

#include "compiler_server/worker/outline/declarations.hpp"

namespace ara::worker {

/// Adds to each node in `facts` the schema of its marked declarations. Returns the functions that the schemas
/// name, which may still have to be instantiated.
std::vector<const clang::FunctionDecl*> reflect(TranslationUnit& tu, Fingerprints& prints,
                                                const Outliner& outliner, FreshFacts& facts);

}  // namespace ara::worker
