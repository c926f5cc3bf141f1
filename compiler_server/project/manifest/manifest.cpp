#include "compiler_server/project/manifest/manifest.hpp"

#include <uv.h>

#include <algorithm>

#include "compiler_server/project/manifest/toml_reader.hpp"
#include "runtime/base/support/clock.hpp"

namespace ara::server {
namespace {

AssetRule read_asset_rule(TomlTable& section) {
  AssetRule rule{.match = section.required_text("match").text,
                 .output = section.required_text("output").text,
                 .where = section.place()};
  for (Setting& word : section.required_list("command")) rule.command.push_back(std::move(word.text));
  section.read("seconds", rule.seconds, 0.1, 86400);
  section.name_unknown_keys();
  return rule;
}

CompilerLimits read_limits(TomlTable section) {
  CompilerLimits limits;
  section.read("memory_mb", limits.memory_mb, 128, 524288);
  section.read("seconds", limits.seconds, 1, 86400);
  section.read("jobs", limits.jobs, 1, 256);
  section.read("cache_mb", limits.cache_mb, 0, 524288);
  section.name_unknown_keys();
  return limits;
}

}  // namespace

ProjectManifest parse_project_manifest(std::string_view text, const std::string& file,
                                       std::vector<Diagnostic>& diagnostics) {
  TomlFile document(text, file, diagnostics);
  const std::optional<toml::table> table = document.parse();
  if (!table) return {};
  TomlTable top(document, &*table, "");
  ProjectManifest manifest;

  TomlTable project = top.section("project");
  manifest.name = project.text("name").text;
  project.read("tick_rate", manifest.tick_rate, least_tick_rate, most_tick_rate);
  manifest.scene = project.text("scene").text;
  manifest.watch = project.list("watch");
  project.name_unknown_keys();

  TomlTable window = top.section("window");
  window.read("width", manifest.window_width, 16, 4096);
  window.read("height", manifest.window_height, 16, 4096);
  window.name_unknown_keys();

  for (TomlTable& rule : top.sections("asset_rule")) manifest.asset_rules.push_back(read_asset_rule(rule));
  manifest.limits = read_limits(top.section("compiler"));

  TomlTable shipping = top.section("export");
  manifest.export_include = shipping.list("include");
  manifest.export_exclude = shipping.list("exclude");
  shipping.name_unknown_keys();

  top.name_unknown_keys();
  return manifest;
}

ModuleManifest parse_module_manifest(std::string_view text, const std::string& file,
                                     std::vector<Diagnostic>& diagnostics) {
  TomlFile document(text, file, diagnostics);
  const std::optional<toml::table> table = document.parse();
  if (!table) return {};
  TomlTable top(document, &*table, "");
  ModuleManifest manifest;

  TomlTable module = top.section("module");
  manifest.name = module.required_text("name");
  module.read("hot", manifest.hot);
  manifest.depends = module.list("depends");
  module.name_unknown_keys();

  TomlTable build = top.section("build");
  manifest.include_dirs = build.list("include_dirs");
  manifest.defines = build.list("defines");
  manifest.flags = build.list("flags");
  manifest.libraries = build.list("libraries");
  manifest.packages = build.list("packages");
  manifest.exclude = build.list("exclude");
  build.name_unknown_keys();

  top.name_unknown_keys();
  return manifest;
}

int usable_processors() { return static_cast<int>(uv_available_parallelism()); }

std::optional<std::string> syntax_error_in(std::string_view text) {
  const std::string file;
  std::vector<Diagnostic> diagnostics;
  if (TomlFile(text, file, diagnostics).parse()) return std::nullopt;
  return diagnostics.front().message;
}

}  // namespace ara::server
