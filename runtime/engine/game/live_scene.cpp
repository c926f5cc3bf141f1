#include "runtime/engine/game/live_scene.hpp"

#include "runtime/engine/game/held_assets.hpp"
#include "runtime/engine/scene/apply.hpp"

namespace ara {

void LiveScene::populate() {
  SceneReading reading = read();
  refused_ = !reading.valid();
  if (refused_) {
    reading.scene = reread_scene(simulation_.bound->layouts, applied_text_);
  } else {
    applied_text_ = std::move(reading.text);
  }
  apply({}, reading.scene);
  if (!reading.diagnostics.empty()) report(!refused_, std::move(reading.diagnostics));
}

void LiveScene::adopt() {
  if (!applied_text_.empty()) return;
  SceneReading reading = read();
  refused_ = !reading.valid();
  // Record even a scene with errors if the world has entities from it: the types may have changed since it
  // was applied.
  if (!refused_ || !simulation_.history.scene_ids.empty()) applied_text_ = std::move(reading.text);
}

void LiveScene::catch_up(std::string applied) {
  applied_text_ = std::move(applied);
  update(Reporting::on_success);
}

void LiveScene::update() { update(Reporting::always); }

void LiveScene::retry() {
  if (refused_) update(Reporting::on_success);
}

void LiveScene::update(Reporting reporting) {
  SceneReading reading = read();
  if (!reading.valid()) {
    refused_ = true;
    if (reporting == Reporting::always) report(false, std::move(reading.diagnostics));
    return;
  }
  if (!refused_ && reading.text == applied_text_) return;
  refused_ = false;
  apply(reread_scene(simulation_.bound->layouts, applied_text_), reading.scene);
  applied_text_ = std::move(reading.text);
  report(true, std::move(reading.diagnostics));
}

SceneReading LiveScene::read() {
  const GameOptions& options = simulation_.options;
  if (options.scene.empty()) return {};
  return read_scene(simulation_.bound->layouts, options.files, options.scene);
}

void LiveScene::apply(const Scene& before, const Scene& after) {
  simulation_.caller.run(simulation_.options.scene, [&] {
    apply_scene(simulation_.world, before, after, simulation_.history.scene_ids);
  });
  load_held_assets(simulation_);
}

void LiveScene::report(bool applied, std::vector<Diagnostic> diagnostics) const {
  const GameOptions& options = simulation_.options;
  if (options.on_asset) options.on_asset({options.scene, applied, std::move(diagnostics)});
}

}  // namespace ara
