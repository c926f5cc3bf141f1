// The text of the files that `ara new` writes. Each {placeholder} is filled in by fmt, so braces are doubled.
#pragma once

#include <string_view>

namespace ara::cli::templates {

inline constexpr std::string_view project_manifest = R"([project]
name = {name}
tick_rate = 60
)";

inline constexpr std::string_view module_manifest = R"([module]
name = "{name}"
hot = true
depends = []
)";

inline constexpr std::string_view gitignore = ".ara/\n.cache/\n";

inline constexpr std::string_view clangd =
    R"(# Ara writes .ara/compile_commands.json when it plays or checks the project.
CompileFlags:
  CompilationDatabase: .ara
)";

inline constexpr std::string_view game_source = R"(// Run `ara play`, change anything here, and save.
#include <ara/ara.hpp>

/// A ball that falls and bounces.
struct ARA_COMPONENT Ball {
  float x = 0;
  float y = 0;
  float speed = 0;
};

ARA_STARTUP void drop_balls(ara::World& world) {
  for (float i = 1; i <= 8; ++i) world.spawn(Ball{.x = 80 * i, .y = 30 * i});
}

ARA_SYSTEM void fall(ara::Query<Ball> balls, const ara::Time& time) {
  const float gravity = 600;
  const float floor = 480;
  balls.each([&](Ball& ball) {
    ball.speed += gravity * time.dt;
    ball.y += ball.speed * time.dt;
    if (ball.y > floor) ball.speed = -650;
  });
}

ARA_DRAW void draw_balls(ara::Canvas& canvas, ara::Query<const Ball> balls) {
  canvas.clear(ara::Color{0.06f, 0.07f, 0.12f});
  balls.each([&](const Ball& ball) { canvas.circle(ball.x, ball.y, 20, ara::Color{1, 0.6f, 0.2f}); });
}

/// Try it during play: ara ctl call '{"command": "add_ball", "args": {"x": 300}}'
ARA_COMMAND ara::Entity add_ball(ara::World& world, float x) { return world.spawn(Ball{.x = x}); }
)";

inline constexpr std::string_view module_source = R"(#include <ara/ara.hpp>

/// Runs every tick.
ARA_SYSTEM void update_{identifier}([[maybe_unused]] ara::World& world) {{}}
)";

inline constexpr std::string_view behaviour_header = R"(#pragma once

#include <ara/ara.hpp>

/// Attach it with world.attach<{name}>(entity).
struct {name} : ara::Behaviour {{
  /// Seconds since it was attached. A property survives every reload.
  ARA_PROPERTY float age = 0;

  void on_spawn() override;
  void on_tick(const ara::Time& time) override;
}};
)";

inline constexpr std::string_view behaviour_source = R"(#include "{file}.hpp"

void {name}::on_spawn() {{}}

void {name}::on_tick(const ara::Time& time) {{ age += time.dt; }}
)";

}  // namespace ara::cli::templates
