// Entities, queries, the schedule, behaviours and faults.
#include <memory>
#include <random>
#include <set>

#include "tests/runtime/engine/checks.hpp"

using namespace ara;
using namespace ara::test;

namespace {

struct Rock {
  int size = 1;
};
struct Label {
  std::string text = "a label too long to be stored inline";
};
struct alignas(64) Wide {
  float lane = 0;
};
struct Log {
  std::string text;
};
struct Undeclared {};

struct Door : Behaviour {
  int ticks = 0;
  int despawns_at = 0;
  bool throws = false;

  void note(const std::string& word) const { world().resource<Log>().text += word + " "; }
  void on_spawn() override { note("spawn"); }
  void on_reload() override { note("reload"); }
  void on_despawn() override {
    note(world().has<Rock>(entity()) ? "despawn+rock" : "despawn");
    world().despawn(entity());
  }
  void on_tick(const Time& /*time*/) override {
    if (throws) throw std::runtime_error("stuck");
    if (ticks + 1 == despawns_at) world().despawn(entity());
    ++ticks;
    note("tick");
  }
};

Module rocks() {
  Module module;
  module.component<Rock>("Rock").field("size", &Rock::size);
  module.component<Label>("Label").field("text", &Label::text);
  module.component<Wide>("Wide").field("lane", &Wide::lane);
  module.component<Door>("Door").field("ticks", &Door::ticks);
  module.resource<Log>("Log").field("text", &Log::text);
  return module;
}

std::vector<int> sizes(World& world) {
  std::vector<int> found;
  world.query<const Rock>().each([&](const Rock& rock) { found.push_back(rock.size); });
  return found;
}

std::string take_log(Rig& rig) { return std::exchange(rig.world().resource<Log>().text, ""); }

}  // namespace

TEST_CASE("components come and go, and an id is never reused") {
  Rig rig(rocks());
  World& world = rig.world();
  const Entity first = world.spawn(Rock{1});
  world.add(first, Label{"one"});
  world.add(first, Wide{});
  world.add(first, Rock{2});
  CHECK(world.get<Rock>(first)->size == 2);
  CHECK(reinterpret_cast<std::uintptr_t>(world.get<Wide>(first)) % 64 == 0);
  world.remove<Rock>(first);
  CHECK(world.get<Rock>(first) == nullptr);
  CHECK(world.get<const Label>(first)->text == "one");

  world.despawn(first);
  world.despawn(first);
  world.add(first, Rock{});
  CHECK_FALSE(world.alive(first));
  CHECK_FALSE(world.alive({}));
  CHECK(world.spawn() != first);
}

TEST_CASE("a type that is not declared is named") {
  Rig rig(rocks());
  CHECK_THROWS_AS(rig.world().resource<Rock>(), std::logic_error);
  try {
    rig.world().spawn(Undeclared{});
    FAIL("it was accepted");
  } catch (const std::logic_error& error) {
    CHECK(has(error.what(), "Undeclared is not a component"));
  }
}

TEST_CASE("Without excludes, wherever it stands") {
  Rig rig(rocks());
  World& world = rig.world();
  world.spawn(Rock{1}, Label{});
  const Entity bare = world.spawn(Rock{2});
  std::vector<Entity> seen;
  world.query<Without<Label>, Rock>().each([&](Entity entity, Rock&) { seen.push_back(entity); });
  CHECK(seen == std::vector{bare});
  CHECK(world.query<>().size() == 2);
}

TEST_CASE("inside an each, changes are seen at once and storage stays still") {
  Rig rig(rocks());
  World& world = rig.world();
  world.spawn(Rock{1});
  const Entity second = world.spawn(Rock{2});
  const Entity third = world.spawn(Rock{3});
  std::vector<int> visited;
  world.query<Rock>().each([&](Entity entity, Rock& rock) {
    visited.push_back(rock.size);
    if (entity == third) return;
    world.despawn(second);
    CHECK_FALSE(world.alive(second));
    CHECK(world.query<Rock>().size() == 2);
    for (int i = 0; i < 100; ++i) CHECK(world.get<Rock>(world.spawn(Rock{9}))->size == 9);
    world.add(entity, Label{"added"});
    CHECK(world.get<Label>(entity)->text == "added");
    CHECK(world.get<Rock>(entity) == &rock);
  });
  CHECK(visited == std::vector{1, 3});
  CHECK(world.query<Rock>().size() == 102);
}

TEST_CASE("inside an each, size() counts what an each would visit") {
  Rig rig(rocks());
  World& world = rig.world();
  for (int size = 0; size < 30; ++size) world.spawn(Rock{size}, Label{});
  world.query<Rock>().each([&](Entity entity, Rock& rock) {
    const int size = rock.size;
    if (size % 3 == 0) world.remove<Label>(entity);
    if (size % 5 == 0) world.add(entity, Label{});
    if (size % 2 == 0) world.despawn(entity);
    std::size_t visited = 0;
    world.query<Rock, Label>().each([&](Rock&, Label&) { ++visited; });
    CHECK(world.query<Rock, Label>().size() == visited);
    CHECK(world.query<Rock>().size() == sizes(world).size());
  });
}

TEST_CASE("pages of a query list each entity once, in the order of ids") {
  Rig rig(rocks());
  std::vector<Entity> spawned;
  for (int size = 0; size < 50; ++size) spawned.push_back(rig.world().spawn(Rock{size}));
  Json expected = Json::array();
  for (std::size_t i = spawned.size(); i-- > 0;) {
    if (i % 3 == 0) rig.world().add(spawned[i], Label{});
    if (i % 4 == 0) {
      rig.world().despawn(spawned[i]);
    } else {
      expected.insert(expected.begin(), i + 1);
    }
  }
  Json listed = Json::array();
  for (Json after = 0; !after.is_null();) {
    const Json page = rig.act("query", {{"components", {"Rock"}}, {"limit", 7}, {"after", after}});
    for (const Json& entity : page["entities"]) listed.push_back(entity["id"]);
    after = page.value("next_after", Json());
  }
  CHECK(listed == expected);
}

TEST_CASE("random changes, inside and outside of each, match a plain map") {
  for (unsigned seed = 1; seed <= 30; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    Rig rig(rocks());
    World& world = rig.world();
    std::map<Entity, std::pair<std::optional<int>, std::optional<std::string>>> model;
    const auto change = [&] {
      const int number = static_cast<int>(random() % 1000);
      const std::string text(number % 40, 'x');
      if (model.empty() || random() % 4 == 0) {
        model[world.spawn(Rock{number})].first = number;
        return;
      }
      auto& [entity, parts] = *std::next(model.begin(), static_cast<long>(random() % model.size()));
      switch (random() % 5) {
        case 0:
          parts.first = number;
          return world.add(entity, Rock{number});
        case 1:
          parts.second = text;
          return world.add(entity, Label{text});
        case 2:
          parts.first.reset();
          return world.remove<Rock>(entity);
        case 3:
          parts.second.reset();
          return world.remove<Label>(entity);
        default:
          world.despawn(entity);
          model.erase(Entity(entity));
      }
    };
    for (int round = 0; round < 40; ++round) {
      for (int i = 0; i < 5; ++i) change();
      std::set<Entity> visited;
      world.query<Rock>().each([&](Entity entity, Rock& rock) {
        REQUIRE((visited.insert(entity).second && model.at(entity).first == rock.size));
        for (auto i = random() % 4; i > 0; --i) change();
      });
    }
    REQUIRE(world.query<>().size() == model.size());
    for (const auto& [entity, parts] : model) {
      const Rock* rock = world.get<Rock>(entity);
      const Label* label = world.get<Label>(entity);
      REQUIRE((rock ? parts.first == rock->size : !parts.first));
      REQUIRE((label ? parts.second == label->text : !parts.second));
    }
  }
}

TEST_CASE("a crash inside nested loops disables its system, and keeps what it had done") {
  Module module = rocks();
  module.function(
      FunctionRole::system, "risky", +[](World& world, Query<Rock> all) {
        all.each([&](Entity entity, Rock&) {
          world.despawn(entity);
          world.spawn(Rock{7});
          all.each([](Rock&) { crash(); });
        });
      });
  module.function(FunctionRole::system, "steady", +[](Log& log) { log.text += "."; });
  Rig rig(module);
  rig.world().spawn(Rock{1});
  rig.world().spawn(Rock{2});
  rig.step(3);
  REQUIRE(rig.faults.size() == 1);
  CHECK(rig.game->disabled() == Names{"risky"});
  CHECK(sizes(rig.world()) == std::vector{2, 7});
  CHECK(take_log(rig) == "...");

  rig.game->enable_all();
  rig.step();
  CHECK(rig.faults.size() == 2);
}

TEST_CASE("startups run once, and hooks come in pairs") {
  Module module = rocks();
  module.function(FunctionRole::startup, "populate", +[](Log& log) { log.text += "populate "; });
  module.function(FunctionRole::on_load, "connect", +[](Log& log) { log.text += "load "; });
  module.function(FunctionRole::on_unload, "disconnect", +[](Log& log) { log.text += "unload "; });
  module.name = "other";
  module.function(FunctionRole::on_load, "watch", +[](Log& log) { log.text += "other "; });
  Rig rig(module);
  CHECK(take_log(rig) == "populate load other ");

  module.schema.functions[0].name = "fill";
  module.schema.functions[0].former_names = {"populate"};
  module.function(FunctionRole::startup, "added", +[](Log& log) { log.text += "added "; });
  rig.swap(module);
  CHECK(take_log(rig) == "unload added load ");

  rig.game->restore(rig.game->snapshot());
  CHECK(take_log(rig) == "load other ");
  rig.game->reset();
  CHECK(take_log(rig) == "populate added load other ");
  rig.game->stop();
  rig.game->stop();
  CHECK(take_log(rig) == "unload ");
}

TEST_CASE("a behaviour's life") {
  Rig rig(rocks());
  World& world = rig.world();
  const Entity entity = world.spawn(Rock{});
  Door& door = world.attach<Door>(entity);
  CHECK(&world.attach<Door>(entity) == &door);

  SECTION("it is re-created by a swap and a restore, with its properties") {
    rig.step(2);
    door.despawns_at = 3;
    rig.swap(rocks());
    rig.step();
    rig.game->restore(rig.game->snapshot());
    CHECK(take_log(rig) == "spawn tick tick reload tick reload ");
    CHECK(world.get<Door>(entity)->ticks == 3);
  }
  SECTION("one that has not yet spawned still does") {
    rig.swap(rocks());
    rig.game->restore(rig.game->snapshot());
    rig.step();
    CHECK(take_log(rig) == "spawn tick ");
  }
  SECTION("it may despawn its own entity") {
    door.despawns_at = 1;
    rig.step(2);
    CHECK(take_log(rig) == "spawn despawn+rock tick ");
    CHECK_FALSE(world.alive(entity));
  }
  SECTION("a fault disables the type, and there is no second on_spawn") {
    door.throws = true;
    rig.step(2);
    CHECK(rig.game->disabled() == Names{"Door"});
    door.throws = false;
    rig.game->enable_all();
    rig.step();
    CHECK(take_log(rig) == "spawn tick ");
    CHECK(rig.faults.size() == 1);
  }
  SECTION("a query finds it") {
    world.attach<Door>(world.spawn(Rock{})).ticks = 5;
    int total = 0;
    world.query<Door, Rock>().each([&](Door& found, Rock& rock) { total += found.ticks + rock.size; });
    CHECK(total == 7);
  }
}

TEST_CASE("keys are pressed for one tick, and drawing is recorded") {
  Module module = rocks();
  module.function(
      FunctionRole::system, "listen", +[](const Input& input, Log& log) {
        log.text += input.pressed("space")    ? "P"
                    : input.down("space")     ? "d"
                    : input.released("space") ? "R"
                                              : "-";
      });
  module.function(
      FunctionRole::draw, "draw", +[](Canvas& canvas) {
        canvas.rect(0, 0, 1, 1, {});
        canvas.clear({1, 0, 0});
        canvas.text(canvas.width(), 2, "hello");
      });
  Rig rig(module);
  rig.game->tick({.keys = {"space"}});
  rig.game->tick({.keys = {"space"}});
  rig.step(2);
  CHECK(take_log(rig) == "PdR-");

  const DrawList& frame = rig.game->draw(640, 480);
  REQUIRE(frame.commands.size() == 1);
  CHECK(frame.commands[0].numbers[0] == 640);
  CHECK(frame.texts == Names{"hello"});
}

TEST_CASE("actions read and change the world, and name their mistakes") {
  Module module = rocks();
  module.function(FunctionRole::command, "arena::repeat",
                  +[](std::string word, Log& log, int times) {
                    if (times < 0) throw std::runtime_error("backwards");
                    while (times-- > 0) log.text += word;
                    return log.text;
                  },
                  {"word", "times"});
  Rig rig(module);
  CHECK(rig.call("repeat", {{"word", "ab"}, {"times", 2.0}}) == "abab");
  for (int size = 1; size <= 5; ++size) rig.spawn({{"Rock", {{"size", size}}}});
  CHECK(rig.act("set", json(R"({"entity": 4, "component": "Rock", "fields": {"size": 40}})")) ==
        json(R"({"fields": {"size": 40}})"));
  rig.act("despawn", {{"entity", 3}});
  CHECK(
      rig.act("query", json(R"({"components": ["Rock"], "after": 2, "limit": 1})")) ==
      json(
          R"({"total": 4, "next_after": 4, "entities": [{"id": 4, "components": {"Rock": {"size": 40}}}]})"));
  CHECK(rig.act("schema")["components"][1]["fields"] ==
        json(R"([{"name": "size", "type": "int", "default": 1}])"));

  const std::string before = rig.game->snapshot();
  const auto error_of = [&](const char* action, const char* arguments) {
    return rig.error_of(action, json(arguments));
  };
  CHECK(has(error_of("call", R"({"command": "repaet"})"), "arena::repeat"));
  CHECK(has(error_of("call", R"({"command": "repeat", "args": {"word": "a"}})"), "'times'"));
  CHECK(has(error_of("call", R"({"command": "repeat", "args": {"word": "a", "times": 1e10}})"), "32 bits"));
  CHECK(has(error_of("call", R"({"command": "repeat", "args": {"word": "a", "times": 1, "extra": 1}})"),
            "extra"));
  CHECK(has(error_of("spawn", R"({"components": {"Label": {}, "Rock": {"size": 1.5}}})"), "Rock.size"));
  CHECK(has(error_of("set", R"({"resource": "Log", "fields": {"text": "new", "txet": 1}})"), "txet"));
  CHECK(has(error_of("get", R"({"entity": 1, "component": "Label"})"), "has no Label"));
  CHECK(has(error_of("despawn", R"({"entity": 99})"), "99"));
  CHECK(has(error_of("restore", R"({"path": "no such file.json"})"), "no such file.json"));
  CHECK(has(error_of("call", R"({"command": "repeat", "args": {"word": "a", "times": -1}})"), "backwards"));
  CHECK(has(error_of("call", R"({"command": "repeat", "args": {"word": "a", "times": 1}})"), "disabled"));
  CHECK(rig.game->snapshot() == before);
}
