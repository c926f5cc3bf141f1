// What the game itself pays: migration, iteration and hot code. The game times its own loops.
#include "runtime/base/support/files.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/processes.hpp"

namespace ara::bench {
namespace {

using test::Json;

/// `best` keeps the shortest of many runs, which is the one that the machine disturbed least.
const std::string stopwatch = R"(
  #include <algorithm>
  #include <chrono>
  #include <cmath>
  #include <vector>
  template <class Work> void keep_best(double& best, Work work) {
    const auto began = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
  }
  struct ARA_COMPONENT Position { float x = 0, y = 0; };
  struct ARA_COMPONENT Velocity { float x = 1, y = 2; };
)";

const std::string two_loops = stopwatch + R"(
  struct ARA_RESOURCE Best { double each = 1e9; double arrays = 1e9; };
  std::vector<Position> positions(1000000);
  std::vector<Velocity> velocities(1000000);
  ARA_STARTUP void populate(ara::World& world) { for (int i = 0; i < 1000000; ++i) world.spawn(Position{}, Velocity{}); }
  ARA_SYSTEM void move(ara::Query<Position, const Velocity> all, Best& best, const ara::Time& time) {
    const float dt = time.dt;
    keep_best(best.each, [&] { all.each([=](Position& p, const Velocity& v) { p.x += v.x * dt; p.y += v.y * dt; }); });
    keep_best(best.arrays, [&] {
      Position* p = positions.data();
      const Velocity* v = velocities.data();
      for (std::size_t i = 0, count = positions.size(); i < count; ++i) { p[i].x += v[i].x * dt; p[i].y += v[i].y * dt; }
    });
  }
)";

const std::string flocking = stopwatch + R"(
  struct ARA_RESOURCE Best { double tick = 1e9; };
  static float pull(float offset) { return std::clamp(-offset * 0.25f, -2.0f, 2.0f); }
  ARA_STARTUP void populate(ara::World& world) {
    for (int i = 0; i < 50000; ++i) world.spawn(Position{float(i % 317), float(i % 211)}, Velocity{});
  }
  ARA_SYSTEM void flock(ara::Query<Position, Velocity> all, Best& best, const ara::Time& time) {
    keep_best(best.tick, [&] {
      std::vector<float> speeds;
      all.each([&](Position& p, Velocity& v) {
        v.x += pull(p.x) * time.dt; v.y += pull(p.y) * time.dt;
        p.x += v.x * time.dt; p.y += v.y * time.dt;
        speeds.push_back(std::sqrt(v.x * v.x + v.y * v.y));
      });
      const float top = *std::max_element(speeds.begin(), speeds.end());
      all.each([&](Position&, Velocity& v) { v.x /= 1 + top * 0.001f; });
    });
  }
)";

double migration_ms(int entities) {
  test::Game game(
      "struct ARA_COMPONENT Dot { float x = 0; float y = 0; int age = 0; };\n"
      "ARA_STARTUP void populate(ara::World& world) {\n"
      "  for (int i = 0; i < " +
      std::to_string(entities) + "; ++i) world.spawn(Dot{});\n}\n");
  std::vector<double> pauses;
  for (int i = 0; i < 7; ++i) {
    // Until the last automatic snapshot is written, so that each pause includes the fork for the next.
    lock_folder(game.root / ".ara/snapshots", WhenLocked::wait);
    pauses.push_back(game.edit("Dot { ", "Dot { int extra" + std::to_string(i) + " = 1; ")["ms"]["swap"]);
  }
  return median(pauses);
}

}  // namespace

void migration(Table& table) {
  const double few = migration_ms(20000);
  const double many = migration_ms(200000);
  table.show("pause to migrate 20,000 entities", few, "ms");
  table.at_most("  of a tick", 100 * few / tick_ms, "%", 25);
  table.show("pause to migrate 200,000", many, "ms");
  table.at_most("  against 20,000", many / few, "x", 12);
}

void iteration(Table& table) {
  test::Game game(two_loops, {{"game/ara.module.toml", "[module]\nname = 'game'\n"}});
  game.step(200);
  const Json best = game.resource("Best");
  table.show("each over 1,000,000 entities, in a cold module", best["each"], "ms");
  table.at_most("  against plain arrays", best["each"].get<double>() / best["arrays"].get<double>(), "x",
                1.2);
}

void settled_code(Table& table) {
  test::Game game(flocking);
  const auto tick_time = [&] {
    game.act("set", {{"resource", "Best"}, {"fields", {{"tick", 1e9}}}});
    game.step(100);
    return game.resource("Best")["tick"].get<double>();
  };
  game.edit("0.25f", "0.5f");
  table.show("a hot module's tick, just after an edit", tick_time(), "ms");
  wait_until_settled(game);
  const double settled = tick_time();
  game.stop();

  const std::string program = game.scratch.path() / "exported";
  const std::string snapshot = game.scratch.path() / "exported.json";
  const test::Finished exported = test::run({test::ara_program, "export", game.root, "-o", program});
  if (exported.status != 0) throw std::runtime_error("the export failed: " + exported.err);
  test::run({program, "--headless", "--ticks", "200", "--snapshot", snapshot});
  const double ahead_of_time = Json::parse(read_file(snapshot).value_or(""))["resources"]["Best"]["tick"];
  table.show("once edits have settled", settled, "ms");
  table.at_most("  against the exported game", settled / ahead_of_time, "x", 1.5);
}

}  // namespace ara::bench
