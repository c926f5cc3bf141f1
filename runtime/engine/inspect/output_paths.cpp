#include "runtime/engine/inspect/output_paths.hpp"

#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/data/value/asset_paths.hpp"
#include "runtime/engine/game/simulation.hpp"

namespace ara {

std::filesystem::path output_path(Game& game, const std::string& path, bool overwrite) {
  const Simulation& simulation = game.simulation();
  const std::string root = simulation.options.root;
  const std::string file = resolve(root, path);
  if (std::error_code error; overwrite || !std::filesystem::exists(file, error)) return file;

  const auto kind_of = [&](const std::string& name) -> const char* {
    if (is_code(name)) return "a source";
    if (is_manifest(name)) return "a manifest";
    for (const std::string& scene : {simulation.options.scene, simulation.scene_path()}) {
      if (real_path(name) == real_path(resolve(root, scene))) return "the scene";
    }
    const bool is_asset = is_inside(name, real_path(resolve(root, "assets"))) ||
                          is_inside(name, resolve(root, "assets")) ||
                          simulation.assets.has(asset_path_id(shown_path(root, name)));
    return is_asset ? "an asset" : nullptr;
  };
  for (const std::string& name : {file, real_path(file)}) {
    if (const char* kind = kind_of(name))
      throw std::runtime_error(path + " is " + kind + R"(; to replace it, pass "overwrite": true)");
  }
  return file;
}

}  // namespace ara
