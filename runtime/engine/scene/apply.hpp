// Brings the world up to date with a scene: only what differs from the scene's last version is touched.
#pragma once

#include <map>

#include "runtime/engine/ecs/live_world.hpp"
#include "runtime/engine/scene/scene.hpp"

namespace ara {

/// The world's entity for each of the scene's own ids.
using SceneIds = std::map<std::uint64_t, Entity>;

/// Runs module code. Both scenes must have been read by the world's present layouts.
void apply_scene(LiveWorld& world, const Scene& before, const Scene& after, SceneIds& ids);

}  // namespace ara
