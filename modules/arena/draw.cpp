// How the arena looks. Draw functions run in the order in which they stand.
#include "behaviours.hpp"
#include "view.hpp"

namespace arena {

using core::Art;
using core::faded;
using core::View;

constexpr ara::Color hero_color{0.55F, 1, 0.9F};
constexpr ara::Color bolt_color{1, 0.95F, 0.7F};

ARA_DRAW void draw_floor(ara::Canvas& canvas) {
  canvas.clear({0.02F, 0.025F, 0.06F});
  const View view(canvas);
  const auto [right, bottom] = core::arena_reach;
  const auto color = [](bool wall) { return ara::Color{0.3F, 0.45F, 1, wall ? 0.7F : 0.09F}; };
  for (int column = 0; column <= 31; ++column) {
    const float x = right * (float(column) / 15.5F - 1);
    view.line({x, -bottom}, {x, bottom}, color(column % 31 == 0), 1.5F);
  }
  for (int row = 0; row <= 16; ++row) {
    const float y = bottom * (float(row) / 8 - 1);
    view.line({-right, y}, {right, y}, color(row % 16 == 0), 1.5F);
  }
}

ARA_DRAW void draw_portals(ara::Canvas& canvas, ara::Query<const Body, const Portal> portals, const Art& art,
                           const ara::Time& time) {
  canvas.additive(true);
  const View view(canvas);
  const float ripple = float(std::fmod(time.seconds(), 1));
  portals.each([&](const Body& body, const Portal& portal) {
    view.sprite(art.glow, body.position, 150, faded(portal.color, 0.7F));
    view.ring(body.position, 18, portal.color, 3);
    view.ring(body.position, 18 + 34 * ripple, faded(portal.color, 1 - ripple), 1.5F);
  });
}

ARA_DRAW void draw_drones(ara::Canvas& canvas, ara::Query<const Body, const Drone> drones, const Art& art) {
  canvas.additive(true);
  const View view(canvas);
  // Two passes, so that each is one batch for the graphics card.
  drones.each([&](const Body& body, const Drone& drone) {
    view.sprite(art.glow, body.position, 16, faded(drone.color, 0.3F));
  });
  drones.each([&](const Body& body, const Drone& drone) {
    view.dart(body.position, body.velocity, 4.5F, faded(drone.color, 0.85F));
  });
}

ARA_DRAW void draw_fire(ara::Canvas& canvas, ara::Query<const Body, const Spark, const Lifetime> sparks,
                        ara::Query<const Body, const Bolt> bolts, ara::Query<const Body, const Nova> novas,
                        const Art& art) {
  canvas.additive(true);
  const View view(canvas);
  sparks.each([&](const Body& body, const Spark& spark, const Lifetime& lifetime) {
    view.line(body.position, body.position - body.velocity * 0.06F, faded(spark.color, lifetime.seconds * 3));
  });
  bolts.each([&](const Body& body, const Bolt&) {
    view.sprite(art.glow, body.position, 22, faded(bolt_color, 0.6F));
    view.line(body.position, body.position - body.velocity * 0.022F, bolt_color, 2.5F);
  });
  novas.each([&](const Body& body, const Nova& nova) {
    const ara::Color color = faded(hero_color, 1.2F - nova.radius / nova.reach);
    view.sprite(art.glow, body.position, nova.radius * 2, color);
    view.ring(body.position, nova.radius, color, 4);
  });
}

ARA_DRAW void draw_heroes(ara::Canvas& canvas, ara::Query<const Body, const Hero> heroes, const Art& art) {
  const View view(canvas);
  heroes.each([&](const Body& body, const Hero& hero) {
    view.sprite(art.glow, body.position, 70, faded(hero_color, 0.6F));
    view.ring(body.position, 22, faded(hero_color, hero.shield), 2);
    view.dart(body.position, hero.aim, 14, {1, 1, 1});
  });
}

}  // namespace arena
