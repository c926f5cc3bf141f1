// The drones: how they fly, and how they end.
#include "crowd.hpp"

namespace arena {

/// Which way a drone wants to go.
Vec2 steer(Vec2 to_hero) {
  const float swirl = 0.7F;  // Try -3, and save.
  return unit(unit(to_hero) + sideways(unit(to_hero)) * swirl);
}

ARA_SYSTEM void chase(ara::Query<Body, const Drone> drones, ara::Query<const Body, const Hero> heroes,
                      Crowd& crowd, const ara::Time& time) {
  Vec2 target;
  heroes.each([&](const Body& body, const Hero&) { target = body.position; });
  drones.each([&](Body& body, const Drone& drone) {
    const Vec2 wish = steer(target - body.position) * drone.thrust;
    body.velocity += (wish + crowd.pressure(body.position) * 110) * time.dt;
  });
}

void spawn_drone(ara::World& world, Vec2 position, Vec2 velocity, ara::Color color) {
  world.spawn(Body{.position = position, .velocity = velocity, .drag = 1.2F},
              Drone{.color = color, .thrust = world.resource<Dice>().between(70, 170)});
}

void destroy_drone(ara::World& world, ara::Entity drone) {
  if (!world.has<Drone>(drone)) return;
  // Copies, because a spawn may move the components.
  const Vec2 position = world.get<Body>(drone)->position;
  const ara::Color color = world.get<Drone>(drone)->color;
  world.despawn(drone);
  ++world.resource<Score>().points;

  Dice& dice = world.resource<Dice>();
  for (int i = 0; i < 3; ++i) {
    const Body body{.position = position, .velocity = dice.within(280), .drag = 3};
    world.spawn(body, Spark{color}, Lifetime{dice.between(0.2F, 0.7F)});
  }
}

}  // namespace arena
