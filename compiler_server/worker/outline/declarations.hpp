// Lists what the project declares, in the form that the classifier compares.
#pragma once

#include "compiler_server/worker/outline/dependencies.hpp"

namespace ara::worker {

/// The facts of the nodes that are being described, each under its node's id.
using FreshFacts = std::map<NodeId, Facts>;

/// Fills in the `declarations` of each entry in `facts`.
void list_declarations(TranslationUnit& tu, Fingerprints& prints, const Outliner& outliner,
                       FreshFacts& facts);

/// Lists the types and coroutines among `decls` that are instantiated from the project's templates.
Declarations list_instances(TranslationUnit& tu, Fingerprints& prints,
                            llvm::ArrayRef<const clang::Decl*> decls);

}  // namespace ara::worker
