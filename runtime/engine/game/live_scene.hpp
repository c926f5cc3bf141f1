// Keeps the world in sync with the scene file during play. Tracks the text that was last applied, and whether
// the last save was refused.
#pragma once

#include "runtime/engine/game/simulation.hpp"
#include "runtime/engine/scene/scene.hpp"

namespace ara {

class LiveScene {
 public:
  explicit LiveScene(Simulation& simulation) : simulation_(simulation) {}

  /// Fills a new world from the scene file or, if that has errors, from its last valid version.
  void populate();
  /// Call after a restore. The world already contains the scene, so this only records the scene's text.
  void adopt();
  /// For a world that another process saved with the scene text `applied`: applies what has changed since.
  void catch_up(std::string applied);
  const std::string& applied_text() const { return applied_text_; }
  bool is_refused() const { return refused_; }
  /// Applies what has changed in the file.
  void update();
  /// Tries a refused scene again. Call it after a code or asset change, which may have made the scene valid.
  void retry();

 private:
  enum class Reporting : std::uint8_t { always, on_success };

  void update(Reporting reporting);
  SceneReading read();
  void apply(const Scene& before, const Scene& after);
  void report(bool applied, std::vector<Diagnostic> diagnostics) const;

  Simulation& simulation_;
  std::string applied_text_;
  bool refused_ = false;
};

}  // namespace ara
