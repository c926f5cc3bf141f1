// Names each lambda by its function, text and captures. C++ numbers lambdas in order, so inserting one would
// hand its name to another, and live objects would then run the wrong code.
#pragma once

#include "compiler_server/worker/identity/fingerprints.hpp"

namespace ara::worker {

/// Renumbers the lambdas among `types`. Must come before anything mangles them.
void number_closures(TranslationUnit& tu, Fingerprints& prints, llvm::ArrayRef<clang::TagDecl*> types);

/// The ids of the lambdas that appear in a mangled name.
std::vector<DeclarationId> closures_in(std::string_view name);

/// The mangled name with its lambda numbers zeroed, so that editing a lambda does not change it.
std::string without_closure_numbers(std::string_view name);

}  // namespace ara::worker
