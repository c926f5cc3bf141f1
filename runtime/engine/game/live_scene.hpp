// The project's scene during play: which version of the file the world has, and what became of the last save.
#pragma once

#include "runtime/engine/game/simulation.hpp"
#include "runtime/engine/scene/scene.hpp"

namespace ara {

class LiveScene {
 public:
  explicit LiveScene(Simulation& simulation) : simulation_(simulation) {}

  /// Fills a new world: from the file, or from its last good version.
  void populate();
  /// For a restored world, which has the scene in it already.
  void adopt();
  /// For a world that another process saved with `applied` in it: applies what has changed since.
  void catch_up(std::string applied);
  const std::string& applied_text() const { return applied_text_; }
  bool is_refused() const { return refused_; }
  /// Applies what has changed in the file.
  void update();
  /// After new code or a new asset, with which a scene that was refused may be valid.
  void retry();

 private:
  enum class Voice : std::uint8_t { always, on_success };

  void update(Voice voice);
  SceneReading read();
  void apply(const Scene& before, const Scene& after);
  void report(bool applied, std::vector<Diagnostic> diagnostics) const;

  Simulation& simulation_;
  std::string applied_text_;
  bool refused_ = false;
};

}  // namespace ara
