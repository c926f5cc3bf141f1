#include "motion.hpp"

namespace core {
namespace {

void bounce(float& position, float& velocity, float reach) {
  if (std::abs(position) <= reach) return;
  position = std::copysign(reach, position);
  velocity = -std::copysign(velocity, position);
}

}  // namespace

/// Runs after the systems that steer, whose order is 0.
ARA_ORDER(1) ARA_SYSTEM void move(ara::Query<Body> bodies, const ara::Time& time) {
  bodies.each([&](Body& body) {
    body.velocity = body.velocity * (1 - body.drag * time.dt);
    body.position += body.velocity * time.dt;
    bounce(body.position.x, body.velocity.x, arena_reach.x);
    bounce(body.position.y, body.velocity.y, arena_reach.y);
  });
}

ARA_ORDER(1)
ARA_SYSTEM void expire(ara::World& world, ara::Query<Lifetime> lifetimes, const ara::Time& time) {
  lifetimes.each([&](ara::Entity entity, Lifetime& lifetime) {
    lifetime.seconds -= time.dt;
    if (lifetime.seconds <= 0) world.despawn(entity);
  });
}

}  // namespace core
