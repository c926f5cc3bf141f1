// Random layouts with random values, checked against the rules as they read on JSON.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <random>
#include <span>

#include "tests/runtime/engine/checks.hpp"

using namespace ara;
using namespace ara::test;

namespace {

using Random = std::mt19937_64;

struct Member {
  std::string name;
  std::string type;
  std::size_t offset;
  void (*construct)(void*);
  void (*destroy)(void*);
  void (*move)(void*, void*);
};

int live_records = 0;

/// A struct whose members are chosen while the test runs. An outer one may hold inner ones.
template <int Version, bool Outer>
struct Shifting {
  static inline std::vector<Member> members;
  alignas(16) char bytes[Outer ? 4096 : 512];

  Shifting() {
    ++live_records;
    for (const Member& member : members) member.construct(bytes + member.offset);
  }
  Shifting(Shifting&& other) noexcept {
    ++live_records;
    for (const Member& member : members) member.move(bytes + member.offset, other.bytes + member.offset);
  }
  ~Shifting() {
    --live_records;
    for (const Member& member : members) member.destroy(bytes + member.offset);
  }
};

template <class T>
void construct_default(void* at) {
  if constexpr (std::is_arithmetic_v<T>) {
    ::new (at) T(1);
  } else if constexpr (std::is_same_v<T, std::string>) {
    ::new (at) T("a default too long to be stored inline");
  } else {
    ::new (at) T();
  }
}

template <class T>
Member member_of(Module& module) {
  const auto move = [](void* to, void* from) { ::new (to) T(std::move(*static_cast<T*>(from))); };
  return {"", module.type<T>(), 0, construct_default<T>, detail::destroy<T>, move};
}

template <class Record>
void choose_members(Module& module, schema::Type& type, const std::vector<Member>& choices, Random& random) {
  Names names{"a", "b", "c", "d", "e"};
  std::ranges::shuffle(names, random);
  names.resize(random() % 5 + 1);
  Record::members.clear();
  std::size_t offset = 0;
  for (const std::string& name : names) {
    Member member = choices[(name[0] + random() % 2) % choices.size()];  // So that it often keeps its type.
    const schema::Type& member_type = module.schema.types.at(member.type);
    offset = (offset + member_type.alignment - 1) / member_type.alignment * member_type.alignment;
    member.name = name;
    member.offset = offset;
    type.fields.push_back({.name = name, .type = member.type, .offset = offset, .size = member_type.size});
    Record::members.push_back(member);
    offset += member_type.size;
  }
}

/// Versions with the same `palette` draw their members' types from the same few.
template <int Version>
Module random_module(std::uint64_t palette, Random& random) {
  using Inner = Shifting<Version, false>;
  using Outer = Shifting<Version, true>;
  Module module;
  schema::Type& inner = module.record<Inner>("Inner").type;
  schema::Type& outer = module.component<Outer>("Outer").type;
  std::vector<Member> choices{member_of<int>(module),
                              member_of<unsigned char>(module),
                              member_of<long>(module),
                              member_of<float>(module),
                              member_of<double>(module),
                              member_of<bool>(module),
                              member_of<std::array<short, 3>>(module)};
  if (palette % 3 != 0) {  // Else the types stay flat, and migrate as bytes.
    choices.insert(choices.end(),
                   {member_of<std::string>(module), member_of<std::optional<std::string>>(module),
                    member_of<std::vector<bool>>(module)});
  }
  std::ranges::shuffle(choices, Random(palette));
  choose_members<Inner>(module, inner, choices, random);
  choices.resize(3);
  choices.push_back(member_of<Inner>(module));
  if (palette % 3 != 0) {
    choices.insert(choices.end(),
                   {member_of<std::vector<Inner>>(module), member_of<std::optional<Inner>>(module),
                    member_of<std::map<std::string, Inner>>(module)});
  }
  std::ranges::shuffle(choices, Random(palette));
  choose_members<Outer>(module, outer, choices, random);
  return module;
}

Json random_bytes(std::size_t count, Random& random) {
  Json bytes = Json::array();
  while (bytes.size() < count) bytes.push_back(random() % 256);
  return {{"bytes", bytes}};
}

Json random_value(const Schema& schema, const std::string& name, Random& random) {
  const schema::Type& type = schema.types.at(name);
  Json value = type.kind == TypeKind::record || type.kind == TypeKind::map ? Json::object() : Json::array();
  const auto element = [&] { return random_value(schema, type.elements.back(), random); };
  switch (type.kind) {
    case TypeKind::boolean:
      return random() % 2 == 0;
    case TypeKind::string:
      return random_bytes(random() % 30, random);
    case TypeKind::optional:
      return random() % 3 == 0 ? Json() : element();
    case TypeKind::record:
      for (const schema::Field& field : type.fields)
        value[field.name] = random_value(schema, field.type, random);
      return value;
    case TypeKind::map:
      for (auto i = random() % 3; i > 0; --i) value["key" + std::to_string(random() % 9)] = element();
      return value;
    case TypeKind::array:
    case TypeKind::sequence:
      for (auto i = type.count != 0 ? type.count : random() % 4; i > 0; --i) value.push_back(element());
      return value;
    default:
      return random_bytes(type.size, random);
  }
}

Json default_value(const Schema& schema, const std::string& name) {
  const schema::Type& type = schema.types.at(name);
  Json record = Json::object();
  switch (type.kind) {
    case TypeKind::boolean:
      return true;
    case TypeKind::string:
      return "a default too long to be stored inline";
    case TypeKind::optional:
      return nullptr;
    case TypeKind::array:
      return {0, 0, 0};
    case TypeKind::sequence:
      return Json::array();
    case TypeKind::record:
    case TypeKind::map:
      for (const schema::Field& field : type.fields) record[field.name] = default_value(schema, field.type);
      return record;
    default:
      return 1;
  }
}

Json migrated(const Schema& from, const Schema& to, const std::string& name, Json value) {
  const schema::Type& type = to.types.at(name);
  if (type.elements.empty() && type.kind != TypeKind::record) return value;
  if (type.kind == TypeKind::optional)
    return value.is_null() ? value : migrated(from, to, type.elements[0], value);
  if (type.kind != TypeKind::record) {
    for (Json& element : value) element = migrated(from, to, type.elements.back(), element);
    return value;
  }
  Json result = default_value(to, name);
  for (const schema::Field& field : type.fields) {
    const auto matches = [&](const schema::Field& old) {
      return old.name == field.name && old.type == field.type;
    };
    if (std::ranges::any_of(from.types.at(name).fields, matches)) {
      result[field.name] = migrated(from, to, field.type, value[field.name]);
    }
  }
  return result;
}

struct Numbers {
  std::vector<float> floats{0.1F, -0.0F, 7.038531e-26F, 1e-45F, std::numeric_limits<float>::max()};
  std::vector<double> doubles{-0.0, std::numeric_limits<double>::quiet_NaN(), -HUGE_VAL, 5e-324};
  std::vector<long> longs{std::numeric_limits<long>::min()};
  std::vector<unsigned long> counts{std::numeric_limits<unsigned long>::max()};
  std::map<std::string, std::optional<std::optional<int>>> keys{{"\xff", std::optional<int>()}, {"é", {}}};
  long double third = 1.0L / 3;
};

struct Seed {
  std::uint64_t state = 1;
};
struct Spark {
  std::string name;
  Entity parent;
};
struct Dice {
  std::uint64_t state = 1;
  std::uint64_t roll(std::uint64_t mixed) { return (state = state * 6364136223846793005U + mixed + 1) >> 33; }
};

/// Its every step depends on the order in which entities are visited, and on their ids.
Module chaos() {
  Module module;
  module.component<Seed>("Seed").field("state", &Seed::state);
  module.component<Spark>("Spark").field("name", &Spark::name).field("parent", &Spark::parent);
  module.resource<Dice>("Dice").field("state", &Dice::state);
  module.function(
      FunctionRole::system, "churn", +[](World& world, Query<Seed> seeds, Dice& dice, const Time& time) {
        if (seeds.size() < 20) world.spawn(Seed{time.tick});
        seeds.each([&](Entity entity, Seed& seed) {
          const std::uint64_t roll = seed.state = dice.roll(entity.id + seed.state);
          if (roll % 7 == 0) world.add(entity, Spark{std::to_string(roll), entity});
          if (roll % 3 == 0) world.remove<Spark>(entity);
          if (roll % 13 == 0) world.despawn(entity);
          if (roll % 19 == 0) world.spawn(Seed{roll}, Spark{"child", entity});
        });
      });
  return module;
}

}  // namespace

TEST_CASE("between random layouts, matching fields keep their values and the rest take their defaults") {
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    INFO("seed " << seed);
    Random random(seed);
    const Module first = random_module<1>(seed, random);
    const Module second = random_module<2>(seed, random);
    {
      Rig rig(first);
      for (int i = 0; i < 5; ++i) rig.spawn({{"Outer", random_value(first.schema, "Outer", random)}});
      rig.act("despawn", {{"entity", 2}});
      const Json before = rig.all("Outer");
      Json expected = before;
      for (Json& value : expected) value = migrated(first.schema, second.schema, "Outer", value);

      const std::string snapshot = rig.game->snapshot();
      REQUIRE(Rig(first, {}, snapshot).game->snapshot() == snapshot);
      REQUIRE(Rig(second, {}, snapshot).all("Outer") == expected);
      REQUIRE_FALSE(rig.swap(second));
      REQUIRE(rig.all("Outer") == expected);
      REQUIRE_FALSE(rig.swap(first));
      REQUIRE(rig.game->snapshot() == snapshot);
    }
    REQUIRE(live_records == 0);
  }
}

TEST_CASE("every number and string comes back from a snapshot bit for bit") {
  Module module;
  module.resource<Numbers>("Numbers")
      .field("floats", &Numbers::floats)
      .field("doubles", &Numbers::doubles)
      .field("longs", &Numbers::longs)
      .field("counts", &Numbers::counts)
      .field("keys", &Numbers::keys)
      .field("third", &Numbers::third);
  Rig rig(module);
  const auto numbers = [&]() -> Numbers& { return rig.world().resource<Numbers>(); };
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    numbers().floats.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(random())));
    numbers().doubles.push_back(std::bit_cast<double>(random()));
    numbers().longs.push_back(static_cast<long>(random()));
  }
  numbers().third *= 2;
  numbers().keys[std::string("a\0b", 3)] = 1;
  const std::string snapshot = rig.game->snapshot();
  const Numbers before = std::move(numbers());
  rig.game->restore(snapshot);
  const Numbers& after = numbers();
  CHECK(std::ranges::equal(std::as_bytes(std::span(before.floats)), std::as_bytes(std::span(after.floats))));
  CHECK(
      std::ranges::equal(std::as_bytes(std::span(before.doubles)), std::as_bytes(std::span(after.doubles))));
  CHECK((before.longs == after.longs && before.counts == after.counts && before.keys == after.keys &&
         before.third == after.third));
  CHECK(rig.resource("Numbers")["floats"][0] == 0.1);
}

TEST_CASE("a world that is swapped and restarted stays equal to its twin, tick for tick") {
  Module other_layout = chaos();
  other_layout.schema.types["Spark"].fields.push_back({.name = "cache", .storage = FieldStorage::transient});
  Module without_sparks = chaos();
  without_sparks.schema.types.erase("Spark");
  Rig untouched(chaos());
  auto reloaded = std::make_unique<Rig>(chaos());
  Random random(1);
  for (int tick = 0; tick < 300; ++tick) {
    if (random() % 5 == 0) reloaded->swap(other_layout);
    if (random() % 5 == 0) reloaded->swap(without_sparks);
    if (random() % 5 == 0)
      reloaded = std::make_unique<Rig>(chaos(), Rig::Files{}, reloaded->game->snapshot());
    reloaded->swap(chaos());
    untouched.step();
    reloaded->step();
    REQUIRE(reloaded->game->snapshot() == untouched.game->snapshot());
  }
  CHECK(untouched.faults.empty());
}
