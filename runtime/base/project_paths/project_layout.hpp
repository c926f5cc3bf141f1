// What a file is to a project, by its name.
#pragma once

#include "runtime/base/support/paths.hpp"

namespace ara {

inline constexpr std::string_view project_manifest_name = "ara.project.toml";
inline constexpr std::string_view module_manifest_name = "ara.module.toml";

bool is_source(std::string_view path);
/// By its ending alone.
bool is_header(std::string_view path);
/// Whether the name is of the kind that editors give to a file on its way to being saved.
bool is_scratch_name(std::string_view name);
bool is_manifest(std::string_view path);
/// Whether a path below the root has a part that is left out of every project, such as ".git".
bool is_left_out(std::string_view root, std::string_view path);
/// Whether a file or folder of this name is left out wherever it stands.
bool is_left_out_name(std::string_view name);

}  // namespace ara
