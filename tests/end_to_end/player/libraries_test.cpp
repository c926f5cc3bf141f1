// Modules that use real libraries, through an L1, an L3 and an export.
#include "runtime/base/support/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

TEST_CASE("A Box2D world, glm vectors and a JSON global live through reloads") {
  Game game(R"code(
    #include <box2d/box2d.h>
    #include <glm/vec2.hpp>
    #include <nlohmann/json.hpp>
    struct ARA_RESOURCE Physics { ARA_NATIVE b2World* world = nullptr; ARA_NATIVE b2Body* body = nullptr; glm::vec2 at{0, 0}; };
    nlohmann::json tuning = nlohmann::json::parse(R"({"speed": 2})");
    ARA_ON_LOAD void connect(Physics& physics) {
      if (physics.world) return;
      b2BodyDef ball;
      ball.type = b2_kinematicBody;
      physics.world = new b2World({0, 0});
      physics.body = physics.world->CreateBody(&ball);
    }
    ARA_SYSTEM void simulate(Physics& physics) {
      physics.body->SetLinearVelocity({tuning.at("speed").get<float>() * 1, 0});
      physics.world->Step(0.25f, 1, 1);
      physics.at = glm::vec2(physics.body->GetPosition().x, 1) * 2.0f;
    })code",
            {{"game/ara.module.toml", manifest("game", "[build]\nlibraries = [\"box2d\"]")}});
  game.step();
  CHECK(game.edit("() * 1,", "() * 2,")["level"] == 1);
  game.step();
  CHECK(game.edit("Physics { ", "Physics { double added = 0; ")["level"] == 3);
  game.step();
  CHECK(game.resource("Physics")["at"] == Json{{"x", 5}, {"y", 2}});

  const std::string shipped = game.scratch.path() / "shipped";
  REQUIRE(run({game.program, "export", game.root, "-o", shipped}).status == 0);
  REQUIRE(run({shipped, "--headless", "--ticks", "2", "--snapshot", shipped + ".json"}).status == 0);
  CHECK(Json::parse(read_file(shipped + ".json").value())["resources"]["Physics"]["at"]["x"] == 4);
}

}  // namespace
}  // namespace ara::test
