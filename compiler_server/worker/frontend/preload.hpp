// Does the library part of a parse in a checkpoint, ahead of any edit: it deserializes declarations from the
// PCH, and instantiates types such as std::map<std::string, int>, which mean the same in every file.
#pragma once

#include "compiler_server/worker/frontend/translation_unit.hpp"

namespace ara::worker {

/// Whether `type` is made only of built-in types and of standard library types from the PCH.
bool is_standard_type(const clang::ClassTemplateSpecializationDecl* type);

/// Call after a whole parse; `standard_types` are those that its code uses. Returns nothing if the project
/// specializes a standard template in a way that could apply to such a type.
std::optional<LibraryUse> library_use(TranslationUnit& tu, std::set<std::string> standard_types);

/// Returns the types that it instantiated. Errors are recorded in `tu`.
std::vector<const clang::Decl*> preload(TranslationUnit& tu, const LibraryUse& use);

/// The name of the buffer that preload() parses, as diagnostics show it.
inline constexpr std::string_view preload_buffer = "<preload>";

}  // namespace ara::worker
