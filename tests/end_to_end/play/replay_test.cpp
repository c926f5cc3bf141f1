// Rewind and replay are exact: a game that has been rewound is compared with a twin that never was.
#include "runtime/base/support/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/game.hpp"

namespace ara::test {
namespace {

/// Has state of each kind: components, a behaviour, containers, globals, a static, and a heap with pointers.
const std::string farm = R"(
  #include <deque>
  #include <functional>
  #include <map>
  #include <memory>
  #include <random>
  #include <vector>
  struct ARA_COMPONENT Crop { int height = 0; std::string name; std::vector<int> rings; };
  struct ARA_RESOURCE Barn { int stock = 0; std::map<std::string, int> bins; ARA_TRANSIENT int scratch = 0; };
  struct Link { int value = 0; std::unique_ptr<Link> next; };
  struct Animal { virtual ~Animal() = default; virtual int noise() const = 0; };
  struct Cow : Animal { int milk = 0; int noise() const override { return milk; } };
  static std::mt19937 dice(7);
  static std::unique_ptr<Link> chain;
  static std::deque<std::shared_ptr<Animal>> herd;
  static std::function<int()> latest = [] { return 0; };
  struct Farmer : ara::Behaviour {
    ARA_PROPERTY int trips = 0;
    std::vector<int> secret;
    void on_tick(const ara::Time&) override { secret.push_back(int(dice() % 9)); trips += secret[secret.size() / 2]; }
  };
  ARA_STARTUP void begin(ara::World& world) { world.attach<Farmer>(world.spawn()); }
  ARA_SYSTEM void grow(ara::World& world, ara::Query<Crop> crops, Barn& barn, const ara::Input& input) {
    static int calls = 0;
    const int roll = int(dice() % 100);
    if (roll < 40) world.spawn(Crop{0, "a name that is too long to be short " + std::to_string(++calls)});
    crops.each([&](ara::Entity entity, Crop& crop) {
      crop.rings.push_back(crop.height += 1);
      if (crop.height > 20 + roll % 5) world.despawn(entity);
    });
    chain = roll % 7 == 0 ? nullptr : std::make_unique<Link>(roll, std::move(chain));
    auto cow = std::make_shared<Cow>();
    cow->milk = roll;
    herd.push_back(cow);
    if (herd.size() > 10) herd.pop_front();
    barn.stock += latest() + herd.front()->noise() + input.pressed("space") * 1000 + int(input.mouse.x) + ++barn.scratch;
    for (Link* link = chain.get(); link; link = link->next.get()) barn.stock += link->value;
    latest = [cow, pad = std::string(40, 'x')] { return cow->milk + int(pad.size()); };
    barn.bins["bin " + std::to_string(roll % 6)] += roll;
  }
  ARA_COMMAND void sell(Barn& barn, int amount) { barn.stock -= amount + int(dice() % 3); }
)";

void first_day(Game& game) {
  game.act("step", {{"ticks", 30}, {"keys", {"space"}}});
  game.act("step", {{"ticks", 7}, {"mouse", {{"x", 3}, {"y", 4}}}});
}

void second_day(Game& game) {
  game.act("step", {{"ticks", 40}, {"keys", {"space"}}});
  game.call("sell", {{"amount", 5}});
  game.act("spawn", {{"components", {{"Crop", {{"height", 3}}}}}});
  game.act("set", {{"resource", "Barn"}, {"fields", {{"stock", 1}}}});
  game.step(63);
}

Finished replay_file(const Game& game, const std::string& file) {
  return run({ara_program, "play", game.root, "--headless", "--replay", game.root / file, "--snapshot",
              game.root / "end.json"});
}

}  // namespace

TEST_CASE("a rewound game is its twin, and goes on as its twin does") {
  Game game(farm);
  Game twin(farm);
  first_day(game);
  first_day(twin);
  second_day(game);
  const Json evening = game.snapshot();

  for (int round = 0; round < 2; ++round) {
    CHECK_FALSE(game.act("rewind", {{"tick", 37}}).contains("problems"));
    CHECK(game.snapshot() == twin.snapshot());
    const Json replayed = game.act("replay");
    CHECK(replayed["tick"] == 140);
    CHECK(replayed["diverged"] == nullptr);
    CHECK(game.snapshot() == evening);
  }

  game.act("rewind", {{"tick", 5}});
  game.act("rewind", {{"tick", 120}});
  game.act("rewind", {{"tick", 37}});
  for (Game* each : {&game, &twin}) each->step(200);
  CHECK(game.snapshot() == twin.snapshot());
  CHECK(contains(game.error_of("rewind", {{"tick", 300}}), "0 to 237"));
}

TEST_CASE("a rewind past an edit of layouts gives the old state in the new ones") {
  Game game(farm);
  Game twin(farm);
  first_day(game);
  first_day(twin);
  second_day(game);
  for (Game* each : {&game, &twin}) {
    each->edit_all({{"Crop { int height = 0;", "Crop { int height = 0; double water = 2;"},
                    {"Crop{0, ", "Crop{0, 1, "},
                    {"Cow : Animal { ", "Cow : Animal { long spots = 4; "},
                    {"return milk;", "return milk + int(spots);"},
                    {"Barn { ", "Barn { int doors = 2; "},
                    {"ARA_TRANSIENT int scratch = 0;", ""},
                    {" + ++barn.scratch", ""},
                    {"trips += secret[secret.size() / 2];", "trips += secret.back();"}});
  }
  game.act("rewind", {{"tick", 37}});
  for (const char* type : {"Crop", "Farmer"}) CHECK(game.all(type) == twin.all(type));
  const Json diverged = game.act("replay")["diverged"];
  CHECK(diverged["tick"] == 38);
  CHECK(diverged["field"] == "Barn.stock");
  second_day(twin);
  CHECK(game.resource("Barn") == twin.resource("Barn"));
  for (const char* type : {"Crop", "Farmer"}) CHECK(game.all(type) == twin.all(type));
}

TEST_CASE("edits since that tick stay in effect after a rewind") {
  Game game(R"(
    #include <functional>
    #include <map>
    #include <set>
    #include <vector>
    struct Before { bool operator()(int a, int b) const { return a < b; } };
    enum class Suit { clubs, hearts, spades };
    std::set<int, Before> seen;
    std::map<Suit, int> cards;
    const std::vector<int> waves{1};
    int steps = 0;
    std::set<std::string>& kinds() { static std::set<std::string> all; return all; }
    struct Kind { Kind(const char* name) { kinds().insert(name); } } orc("orc");  //MORE
    struct Guard : ara::Behaviour { int alerts = 0; void on_reload() override { alerts = 5; } };
    ARA_STARTUP void begin(ara::World& world) { world.attach<Guard>(world.spawn()); }
    ARA_SYSTEM void go() { seen.insert(++steps * waves[0]); cards[Suit(steps % 3)] = 1; })");
  const auto eval = [&](const std::string& code) { return game.act("eval", {{"code", code}})["result"]; };
  game.step(10);
  game.edit_all(
      {{"a < b", "a > b"},
       {"clubs, hearts, spades", "spades, hearts, clubs"},
       {"waves{1}", "waves{9}"},
       {"int steps = 0;", "ARA_FORMERLY(\"steps\") int paces = 0;"},
       {"++steps", "++paces"},
       {"(steps %", "(paces %"},
       {"  //MORE",
        "Kind elf(\"elf\"); std::vector<int> table; ARA_ON_LOAD void fill() { table.assign(9, 3); }"}});
  game.act("rewind", {{"tick", 3}});
  CHECK(eval("seen") == Json{3, 2, 1});
  CHECK(eval("cards.count(Suit::clubs) + cards.count(Suit::spades)") == 2);
  CHECK(eval("waves[0] * 10 + paces") == 93);
  CHECK(eval("kinds().size() * 10 + table.size()") == 29);
  CHECK(eval("world.get<Guard>({1})->alerts") == 5);
}

TEST_CASE("C strings and rand() are rewound, and a library's objects are left whole") {
  Game game(R"(
    #include <cstring>
    #include <filesystem>
    #include <vector>
    struct ARA_RESOURCE Dice { int roll = 0; };
    char* status;
    std::vector<std::filesystem::path> paths;
    ARA_SYSTEM void go(Dice& dice, const ara::Time& time) {
      free(status);
      status = strdup(std::to_string(time.tick).c_str());
      dice.roll = rand();
      paths.push_back(std::filesystem::path("assets") / (std::string(status) + "_a_long_name_for_a_level.txt"));
      if (paths.size() > 3) paths.erase(paths.begin());
    })");
  game.step(130);
  for (const int tick : {7, 130, 1}) game.act("rewind", {{"tick", tick}});
  CHECK(contains(game.act("rewind", {{"tick", 30}})["problems"].dump(), "paths"));
  CHECK(game.act("eval", {{"code", "status"}})["result"] == "29");
  const Json replayed = game.act("replay");
  CHECK(replayed["diverged"] == nullptr);
  CHECK(replayed["faults"].empty());
}

TEST_CASE("a rewind that would give memory two owners is refused") {
  Game game(R"(
    #include <cstdio>
    #include <vector>
    struct Saved { FILE* file = nullptr; std::vector<int> path; } saved;
    std::vector<int> path(100, 1);
    ARA_SYSTEM void go(const ara::Time& time) {
      if (time.tick == 0) saved.file = std::tmpfile();
      if (time.tick == 9) saved = {(std::fclose(saved.file), nullptr), std::move(path)};
    })");
  game.step(15);
  CHECK(contains(game.error_of("rewind", {{"tick", 5}}), "saved"));
  CHECK(game.act("step")["faults"].empty());
}

TEST_CASE("a replay names the first field that an edit changes, and proves a fix") {
  Game game(R"(
    struct ARA_COMPONENT Ball { int height = 50; };
    ARA_STARTUP void begin(ara::World& world) { world.spawn(Ball{}); }
    ARA_SYSTEM void fall(ara::Query<Ball> balls) { balls.each([](Ball& ball) { if (--ball.height < 0) throw 1; }); })");
  CHECK(game.act("step", {{"ticks", 100}, {"stop_on_fault", true}})["tick"] == 51);
  game.act("rewind", {{"tick", 20}});
  CHECK(game.act("replay")["faults"].size() == 1);

  game.edit("throw 1", "ball.height = 0");
  game.act("rewind", {{"tick", 20}});
  const Json replayed = game.act("replay");
  CHECK(replayed["faults"].empty());
  CHECK(replayed["diverged"] == Json{{"tick", 51}, {"field", "Ball.height"}, {"entity", 1}});
}

TEST_CASE("a replay that diverges with no edit says why") {
  Game game(R"(
    #include <chrono>
    struct ARA_RESOURCE Watch { long now = 0; };
    ARA_SYSTEM void look(Watch& watch) { watch.now = std::chrono::steady_clock::now().time_since_epoch().count(); })");
  game.step(5);
  game.act("rewind", {{"tick", 2}});
  const Json replayed = game.act("replay");
  CHECK(replayed["diverged"]["field"] == "Watch.now");
  CHECK(contains(replayed["problems"].dump(), "clock"));
}

TEST_CASE("looking at a rewound game keeps the later record, and changing it does not") {
  Game game(farm);
  first_day(game);
  game.act("eval", {{"code", "world.resource<Barn>().stock = -5"}});
  game.step(3);
  const Json end = game.snapshot();
  game.act("rewind", {{"tick", 10}});
  game.act("eval", {{"code", "herd.size()"}});
  CHECK(game.act("replay")["diverged"] == nullptr);
  CHECK(game.snapshot() == end);

  game.act("set", {{"resource", "Barn"}, {"fields", {{"stock", 42}}}});
  game.act("rewind", {{"tick", 10}});
  game.act("rewind", {{"tick", 40}});
  CHECK(game.resource("Barn")["stock"] == 42);

  game.act("rewind", {{"tick", 10}});
  game.call("sell", {{"amount", 1}});
  CHECK(game.act("replay")["tick"] == 10);
}

TEST_CASE("the record stays within its memory, and says what it still has") {
  const ScopedVariable limit("ARA_RECORD_MB", "4");
  Game game(R"(
    #include <random>
    static std::mt19937 dice;
    static unsigned noise[5000];
    ARA_SYSTEM void stir() { for (unsigned& each : noise) each = dice(); }
    ARA_COMMAND unsigned first() { return noise[0]; })");
  game.step(990);
  const Json earlier = game.call("first");
  game.step(10);
  CHECK(contains(game.error_of("rewind", {{"tick", 1}}), "to 1000"));
  CHECK(game.act("rewind", {{"tick", 990}})["first"] > 700);
  CHECK(game.call("first") == earlier);
}

TEST_CASE("a recording replays in a new process, and its exit status tells of a fault") {
  Game game(farm);
  first_day(game);
  second_day(game);
  game.act("record", {{"path", "bug.replay"}});
  CHECK(contains(game.error_of("record", {{"path", main_file}}), "overwrite"));
  const Json evening = game.snapshot();
  game.stop();
  CHECK(replay_file(game, "bug.replay").status == 0);
  CHECK(Json::parse(game.read("end.json")) == evening);

  game.replace("static int calls = 0;", "static int calls = 0; if (barn.stock == 1) throw 1;");
  CHECK(replay_file(game, "bug.replay").status == 1);
}

TEST_CASE("a damaged or newer recording is refused by name") {
  Game game;
  game.create("");
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {R"({"ara_recording": 1, "tick_rate": 60, "entries": [{"ticks": 3, "ke)", "damaged"},
      {R"({"ara_recording": 1, "tick_rate": 60, "entries": [{"action": "write", "arguments": "{}"}]})",
       "damaged"},
      {R"({"ara_recording": 2})", "version 2"},
      {R"({"format": 1})", "not a recording"},
  }));
  game.save("bad.replay", text);
  const Finished finished = replay_file(game, "bad.replay");
  CHECK(finished.status == 1);
  CHECK(contains(finished.err, "bad.replay"));
  CHECK(contains(finished.err, cause));
}

TEST_CASE("a recording of version 1 plays") {
  Game game;
  game.create(R"(
    struct ARA_RESOURCE Hero { int x = 0; };
    ARA_SYSTEM void walk(Hero& hero, const ara::Input& input) { hero.x += input.down("right") * int(input.mouse.y); })");
  game.save("old.replay", R"({"ara_recording":1,"tick_rate":60.0,"entries":[
{"action":"set","arguments":"{\"resource\":\"Hero\",\"fields\":{\"x\":100}}"},
{"ticks":3,"keys":["right"],"mouse":[0.0,2.0]}]})");
  REQUIRE(replay_file(game, "old.replay").status == 0);
  CHECK(Json::parse(game.read("end.json"))["resources"]["Hero"]["x"] == 106);
}

TEST_CASE("a refused rewind leaves the game as it was, and running") {
  Game game(R"(
    #include <cstdio>
    struct ARA_RESOURCE Log { ARA_TRANSIENT FILE* file = nullptr; };
    ARA_STARTUP void begin(Log& log) { log.file = std::fopen("/dev/null", "r"); }
    ARA_COMMAND void finish(Log& log) { std::fclose(log.file); log.file = nullptr; }
    //MORE)");
  game.step(5);
  game.call("finish");
  game.edit("//MORE", "int hits; ARA_COMMAND int hit() { return ++hits; }");
  CHECK(game.call("hit") == 1);
  game.act("resume");
  CHECK(contains(game.error_of("rewind", {{"tick", 2}}), "library's object"));
  CHECK(game.call("hit") == 2);
  CHECK(game.act("status")["paused"] == false);
}

TEST_CASE("record says that a system was switched off") {
  Game game("ARA_SYSTEM void drift(const ara::Time&) {}");
  game.act("enable", {{"system", "drift"}, {"on", false}});
  game.step();
  CHECK(contains(game.act("record", {{"path", "bug.replay"}})["problems"].dump(), "switched off"));
}

}  // namespace ara::test
