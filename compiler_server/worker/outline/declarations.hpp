// Lists what the project declares, in the form that the classifier compares.
#pragma once

#include "compiler_server/worker/outline/dependencies.hpp"

namespace ara::worker {

/// The facts of the nodes that are being described, each under its node's id.
using FreshFacts = std::map<NodeId, Facts>;

/// Adds what the nodes in `facts` declare to them.
void list_declarations(TranslationUnit& tu, Fingerprints& prints, const Outliner& outliner,
                       FreshFacts& facts);

/// The types and coroutines, among these declarations, that the project's templates have made.
Declarations list_instances(TranslationUnit& tu, Fingerprints& prints,
                            llvm::ArrayRef<const clang::Decl*> decls);

}  // namespace ara::worker
