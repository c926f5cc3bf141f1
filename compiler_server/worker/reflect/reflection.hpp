// Finds the marked declarations of a file and builds their schema. Mistakes are reported through the session.
#pragma once

#include "compiler_server/worker/outline/declarations.hpp"

namespace ara::worker {

/// Adds to each node in `facts` the schema of what it marks. Returns the functions that those name, which may
/// still have to be instantiated.
std::vector<const clang::FunctionDecl*> reflect(TranslationUnit& tu, Fingerprints& prints,
                                                const Outliner& outliner, FreshFacts& facts);

}  // namespace ara::worker
