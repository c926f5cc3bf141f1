// The library's share of a parse: reading declarations from the precompiled header, and instantiating types
// such as std::map<std::string, int>, which mean the same in every file. A checkpoint does it ahead of the
// edits.
#pragma once

#include "compiler_server/worker/frontend/translation_unit.hpp"

namespace ara::worker {

/// Whether it is made only of built-in types, and of the standard library's types in the precompiled header.
bool is_standard_type(const clang::ClassTemplateSpecializationDecl* type);

/// After a whole parse, whose code has those types. None if the project specializes a standard template in a
/// way that could apply to such a type.
std::optional<LibraryUse> library_use(TranslationUnit& tu, std::set<std::string> standard_types);

/// Returns the types. Errors are left in the session.
std::vector<const clang::Decl*> preload(TranslationUnit& tu, const LibraryUse& use);

/// The name of the buffer that preload() parses, as diagnostics show it.
inline constexpr std::string_view preload_buffer = "<preload>";

}  // namespace ara::worker
