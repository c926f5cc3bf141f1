// Lists what the project declares, in the form that the classifier compares.
#pragma once

#include "compiler_server/worker/fingerprints.hpp"

namespace ara::worker {

using Declarations = std::unordered_map<DeclarationId, Declaration>;

/// `written` is searched at every depth but for bodies. `types` are those completed meanwhile, and `finished`
/// has the instantiated functions.
Declarations list_declarations(Session& session, Fingerprints& prints, llvm::ArrayRef<clang::Decl*> written,
                               llvm::ArrayRef<clang::TagDecl*> types, llvm::ArrayRef<Finished> finished);

}  // namespace ara::worker
