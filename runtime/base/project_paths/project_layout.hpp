// Classifies a project's files by name: sources, headers, manifests, and files to ignore.
#pragma once

#include "runtime/base/support/paths.hpp"

namespace ara {

inline constexpr std::string_view project_manifest_name = "ara.project.toml";
inline constexpr std::string_view module_manifest_name = "ara.module.toml";

bool is_source(std::string_view path);
bool is_c_source(std::string_view path);
/// Whether a compiler might take the file for a source, although Ara does not: "Enemy.CPP" or "blit.S".
bool is_foreign_source(std::string_view path);
/// Looks only at the extension.
bool is_header(std::string_view path);
/// Any of those: a source, a foreign source or a header.
bool is_code(std::string_view path);
/// Whether the name is that of an editor's temporary file, such as "ship.cpp~" or "ship.cpp.tmp".
bool is_scratch_name(std::string_view name);
bool is_manifest(std::string_view path);
/// Whether a path below `root` is, or is inside, something that every project ignores, such as ".git".
bool is_left_out(std::string_view root, std::string_view path);
/// Whether a file or folder of this name is ignored at any depth.
bool is_left_out_name(std::string_view name);

}  // namespace ara
