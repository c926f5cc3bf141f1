// Names each lambda by its function, text and captures. C++ numbers lambdas in order, so inserting one would
// hand its name to another, and live objects would then run the wrong code.
#pragma once

#include "compiler_server/worker/identity/fingerprints.hpp"

namespace ara::worker {

/// Renumbers the lambdas among `types`. Must come before anything mangles them.
void number_closures(TranslationUnit& tu, Fingerprints& prints, llvm::ArrayRef<clang::TagDecl*> types);

/// The lambdas that a mangled name is made of.
std::vector<DeclarationId> closures_in(std::string_view name);

/// The name as it would be whatever the text of its lambdas.
std::string without_closure_numbers(std::string_view name);

}  // namespace ara::worker
