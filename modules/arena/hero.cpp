// The hero's ship, which flies itself until a key is pressed, and always shoots by itself.
#include "behaviours.hpp"
#include "crowd.hpp"

namespace arena {
namespace {

Vec2 person_steers(const ara::Input& input) {
  const auto held = [&](const char* arrow, const char* letter) {
    return input.down(arrow) || input.down(letter) ? 1.0F : 0.0F;
  };
  return unit(Vec2{held("right", "d") - held("left", "a"), held("down", "s") - held("up", "w")});
}

/// Follows a figure of eight.
Vec2 computer_steers(Vec2 position, const ara::Time& time) {
  const float phase = float(time.seconds()) * 0.45F;
  const Vec2 gap = Vec2{400 * std::sin(phase), 170 * std::sin(2 * phase)} - position;
  return gap * (1 / std::fmax(length(gap), 120.0F));
}

Vec2 to_nearest(const ara::Query<const Body, const Drone>& drones, Vec2 from) {
  Vec2 nearest{10000, 0};
  drones.each([&](const Body& body, const Drone&) {
    if (length(body.position - from) < length(nearest)) nearest = body.position - from;
  });
  return nearest;
}

}  // namespace

ARA_SYSTEM void fly(ara::Query<Body, Hero> heroes, const ara::Input& input, const ara::Time& time) {
  heroes.each([&](Body& body, Hero& hero) {
    if (input.any_down()) hero.pilot = Pilot::person;
    const Vec2 wish =
        hero.pilot == Pilot::person ? person_steers(input) : computer_steers(body.position, time);
    body.velocity += wish * (1300 * time.dt);
  });
}

ARA_SYSTEM void shoot(ara::World& world, ara::Query<const Body, Hero> heroes,
                      ara::Query<const Body, const Drone> drones, const Rules& rules, const ara::Time& time) {
  if (rules.ticks_between_shots > 1 && time.tick % rules.ticks_between_shots != 0) return;
  heroes.each([&](const Body& body, Hero& hero) {
    hero.aim = unit(to_nearest(drones, body.position));
    for (int barrel = -1; barrel <= 1; ++barrel) {
      const Vec2 heading = hero.aim + sideways(hero.aim) * (0.16F * float(barrel));
      world.spawn(Body{.position = body.position, .velocity = heading * 760}, Bolt{}, Lifetime{0.6F});
    }
  });
}

ARA_SYSTEM void strike(ara::World& world, ara::Query<const Body, Bolt> bolts, Crowd& crowd) {
  bolts.each([&](ara::Entity entity, const Body& body, Bolt& bolt) {
    const ara::Entity drone = crowd.at(body.position).one_of_them;
    if (!world.alive(drone)) return;
    destroy_drone(world, drone);
    if (--bolt.charge <= 0) world.despawn(entity);
  });
}

/// Drones wear the shield down. When it fails it takes them with it, and the game goes on.
ARA_SYSTEM void endure(ara::World& world, ara::Query<const Body, Hero> heroes, Crowd& crowd, Score& score) {
  heroes.each([&](const Body& body, Hero& hero) {
    hero.shield -= 0.012F * float(crowd.at(body.position).drones);
    if (hero.shield > 0) return;
    hero.shield = 1;
    ++score.novas;
    world.attach<Nova>(world.spawn(Body{.position = body.position, .velocity = {}}));
  });
}

}  // namespace arena
