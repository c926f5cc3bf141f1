// What an [[asset_rule]] means for one file. Touches no file.
#pragma once

#include "compiler_server/project/manifest/manifest.hpp"

namespace ara::server {

/// `input` is from the project's root. A `*` stays within a folder; `**` does not.
bool matches(const AssetRule& rule, const std::string& input);
/// The name that code loads the result by.
std::string output_name(const AssetRule& rule, const std::string& input);
std::vector<std::string> command_for(const AssetRule& rule, const std::string& input,
                                     const std::string& output);

/// Names placeholders in `output` that do not exist, and outputs that would land outside Ara's folder.
void check_asset_rule(const AssetRule& rule, std::vector<Diagnostic>& diagnostics);

}  // namespace ara::server
