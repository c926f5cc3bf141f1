#include "tests/differential/living_sample.hpp"

#include <algorithm>
#include <array>

namespace ara::differential {
namespace {

/// `$` stands for the field's name.
struct FieldKind {
  std::string_view declaration;
  std::string_view update;  // By `turn`.
  std::string_view digest;
};

constexpr auto field_kinds = std::to_array<FieldKind>({
    {"char $ = 7", "$ = char(($ + turn) % 100)", "$"},
    {"int $ = 3", "$ = ($ * 7 + turn) % 9973", "$"},
    {"double $ = 0.5", "$ += turn", "long($ * 2)"},
    {"unsigned $ : 5 = 9", "$ = ($ + turn) % 32", "$"},
    {"short $[3] = {1, 2, 3}", "$[turn % 3] = short(turn)", "$[0] + 3 * $[1] + 5 * $[2]"},
    {"Mood $ = Mood::Wary", "if (turn % 2) $ = $ == Mood::Calm ? Mood::Angry : Mood::Calm",
     "($ == Mood::Calm) + 2 * ($ == Mood::Angry)"},
    {R"(std::string $ = "short")", "$ += char('a' + turn % 26)", "sum($)"},
    {"std::vector<int> ${4, 5}", "$.push_back(turn)", "sum($)"},
    {"std::list<int> $", "$.push_front(turn)", "sum($)"},
    {"std::set<int> $", "$.insert(turn % 7)", "sum($)"},
    {"std::optional<int> $", "$ = $.value_or(1) + turn", "$.value_or(-1)"},
    // Never changed in place: copies that were made before the field was added would share it in a clean
    // build.
    {"std::shared_ptr<int> $ = std::make_shared<int>(2)", "$ = std::make_shared<int>(*$ + turn)", "*$"},
});

constexpr std::string_view header_start = R"(#pragma once
inline long mix(long hash, long value) { return (hash * 31 + value) % 1000003; }
long sum(const auto& values) {
  long hash = 1;
  for (const auto& value : values) hash = mix(hash, value);
  return hash;
}
struct Unit;
)";

constexpr std::string_view game = R"(#include "types.hpp"
Unit hero;
static Item shelf[3];
thread_local Item carried;
std::vector<Item> bag;
std::deque<Item> belt;
std::list<Unit> queue;
std::map<int, Unit> by_turn;
std::unordered_map<const Actor*, int> scores;
std::vector<std::unique_ptr<Actor>> actors;
std::vector<std::shared_ptr<Unit>> allies;
std::weak_ptr<Unit> first_ally;
std::optional<Item> found;
std::variant<int, Item> chest;
std::vector<std::function<long()>> callbacks;
Unit* squad;
Item* favourite;
int* hero_id;
std::list<Unit>::iterator cursor;
std::deque<Item>::iterator belt_end;
Unit& rival() { static Unit one; return one; }

static void play(int turn) {
  if (turn == 1) {
    squad = new Unit[2];
    hero_id = &hero.id;
    chest = Item();
  }
  bag.emplace_back();
  for (int i = 0; i < 5; ++i) belt.emplace_back();
  belt.pop_front();
  belt_end = belt.end();
  cursor = queue.emplace(queue.begin());
  by_turn[turn].target = &*cursor;
  actors.push_back(turn % 2 ? std::make_unique<Unit>() : std::make_unique<Actor>());
  actors.back()->id = turn;
  scores[actors.back().get()] = turn;
  allies.push_back(std::make_shared<Unit>());
  allies.back()->target = &rival();
  if (turn % 4 == 0) allies.erase(allies.begin() + 1);
  first_ally = allies[0];
  if (turn % 3) {
found.emplace();
} else {
found.reset();
}
  favourite = turn % 2 ? &bag[turn / 2] : &cursor->item;
  hero.target = &squad[turn % 2];
  callbacks.push_back([unit = &*cursor, item = shelf[0]] { return mix(unit->digest(), item.digest()); });

  *hero_id += turn;
  for (Item* item : {&shelf[turn % 3], &carried, favourite, &std::get<Item>(chest), &belt[turn]}) item->update(turn);
  for (Unit* unit : {&hero, hero.target, &rival(), allies[turn % allies.size()].get(), by_turn[turn / 2 + 1].target})
    if (unit) unit->update(turn);
  for (const auto& actor : actors) actor->update(turn);
}

int probe(int, long* results) {
  static int played;
  while (played < turns()) play(++played);
  long* out = results;
  const auto add = [&](const auto& all, const auto& digest) {
    *out = 1;
    for (const auto& each : all) *out = mix(*out, digest(each));
    ++out;
  };
  const auto own = [](const auto& each) { return each.digest(); };
  const auto pointee = [](const auto& each) { return each->digest(); };
  add(shelf, own), add(bag, own), add(belt, own), add(queue, own), add(actors, pointee), add(allies, pointee);
  add(by_turn, [](const auto& entry) { return entry.second.target ? entry.second.target->digest() : 0; });
  add(actors, [](const auto& actor) { return scores.at(actor.get()); });
  add(callbacks, [](const auto& callback) { return callback(); });
  for (long value : {hero.digest(), long(hero.id), hero.target->digest(), squad[0].digest(), squad[1].digest(),
                     carried.digest(), rival().digest(), allies.back()->target->digest(), favourite->digest(),
                     first_ally.lock()->digest(), first_ally.use_count(), found ? found->digest() : 0,
                     std::get<Item>(chest).digest(), cursor->digest(), long(belt_end - belt.begin())})
    *out++ = value;
  return int(out - results);
}
)";

std::string with_name(std::string_view pattern, const std::string& name) {
  std::string text;
  for (const char letter : pattern) letter == '$' ? text += name : text += letter;
  return text;
}

}  // namespace

const std::string_view living_sample_includes = R"(#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>
)";

LivingSample::LivingSample(unsigned seed)
    : random_(seed),
      records_{
          {"Item"}, {"Actor", "", "int id = 0;"}, {"Unit", "Actor", "Item item; Unit* target = nullptr;"}} {
  for (Record& record : records_) {
    for (int i = 0; i < 3; ++i) add_field(record);
  }
}

void LivingSample::add_field(Record& record) {
  const Field field{below(field_kinds.size()), turn_, ++fields_};
  record.fields.insert(std::next(record.fields.begin(), std::ptrdiff_t(below(record.fields.size() + 1))),
                       field);
}

std::string LivingSample::edit() {
  ++turn_;
  Record& record = records_[below(records_.size())];
  Record& other = records_[below(records_.size())];
  const std::string description = change(record);
  return &other == &record ? description : description + ", and " + change(other);
}

std::string LivingSample::change(Record& record) {
  std::vector<Field>& fields = record.fields;
  switch (fields.empty() ? 0 : below(9)) {
    case 3:
      fields.erase(std::next(fields.begin(), std::ptrdiff_t(below(fields.size()))));
      return "remove a field of " + record.name;
    case 4:
      std::ranges::shuffle(fields, random_);
      return "reorder " + record.name;
    case 5:
      ++fields[below(fields.size())].renames;
      return "rename a field of " + record.name;
    case 6:
      moods_.push_back("Mood" + std::to_string(moods_.size()));
      std::ranges::shuffle(moods_, random_);
      return "renumber Mood";
    case 7:
      ++record.virtuals;
      return "add a virtual function to " + record.name;
    case 8:
      record.is_overaligned = !record.is_overaligned;
      return "realign " + record.name;
    default:
      add_field(record);
      return "add a field to " + record.name;
  }
}

std::string LivingSample::definition(const Record& record) {
  const bool is_derived = !record.base.empty();
  std::string members;
  std::string updates = is_derived ? "    Actor::update(turn), item.update(turn);\n" : "";
  std::string digest = is_derived ? "mix(Actor::digest(), item.digest())" : "1";
  for (int i = record.virtuals; i > 0; --i)
    members += "  virtual int " + record.name + std::to_string(i) + "() const { return -1; }\n";
  for (const Field& field : record.fields) {
    const FieldKind& kind = field_kinds[field.kind];
    const auto name = [&](int renames) {
      return "f" + std::to_string(field.number) + "_" + std::to_string(renames);
    };
    const std::string now = name(field.renames);
    if (field.renames > 0) members += "  ARA_FORMERLY(\"" + name(field.renames - 1) + "\")";
    members += "  " + with_name(kind.declaration, now) + ";\n";
    updates += "    if (turn >= " + std::to_string(field.first_turn) + ") { " + with_name(kind.update, now) +
               "; }\n";
    digest = "mix(" + digest + ", " + with_name(kind.digest, now) + ")";
  }
  const std::string dispatch = record.name == "Item" ? "  " : "  virtual ";
  if (record.name == "Actor") members += "  virtual ~Actor() = default;\n";
  return std::string("struct ") + (record.is_overaligned ? "alignas(64) " : "") + record.name +
         (is_derived ? " : " + record.base : "") + " {\n" + members + "  " + record.fixed_members + "\n" +
         dispatch + "void update(int turn) {\n" + updates + "  }\n" + dispatch +
         "long digest() const { return " + digest + "; }\n};\n";
}

Files LivingSample::files() const {
  std::string header(header_start);
  header += "#if __has_include(<ara/ara.hpp>)\n#include <ara/ara.hpp>\n#endif\n";
  header += "#ifndef ARA_FORMERLY\n#define ARA_FORMERLY(name)\n#endif\nenum class Mood {";
  for (const std::string& mood : moods_) header += mood + ", ";
  header += "};\ninline int turns() { return " + std::to_string(turn_) + "; }\n";
  for (const Record& record : records_) header += definition(record);
  return {{"types.hpp", header},
          {"game.cpp",
           std::string(living_sample_includes) + std::string(game) + optimizer_check("is_optimized")}};
}

}  // namespace ara::differential
