#include "host/game/replay/rewinding.hpp"

#include <algorithm>

#include "runtime/data/blocks/allocation.hpp"
#include "runtime/data/schema/names.hpp"

namespace ara::host {
namespace {

using heap::Hold;
using heap::Piece;

class Rewinding {
 public:
  Rewinding(const GameImage& wanted, Game& game, PatchRuntime& patches, const PatchLinker& linker)
      : wanted_(wanted),
        shape_(*wanted.moment.shape),
        columns_(wanted.columns()),
        game_(game),
        simulation_(game.simulation()),
        patches_(patches),
        state_(patches.state()),
        linker_(linker) {}
  ~Rewinding() { std::ranges::for_each(borrowed_, heap::give_back); }
  Rewinding(const Rewinding&) = delete;
  Rewinding& operator=(const Rewinding&) = delete;

  /// The edits since that tick stay in effect: the state goes through them as it did in play.
  std::vector<std::string> run(GameImager& imager) {
    look_ahead(imager.take());
    if (crosses_swap()) simulation_.unload_all();
    try {
      // So that they hold nothing which the image has.
      patches_.restart_variables(newer_);
      imager.forget_shape();
      const GameImage present = imager.take();
      keep_holders_of_lost_objects(present);
      require_no_shared_blocks(present);
      const ThreadPause pause(game_threads());
      exchange_memory(present, pause);
    } catch (const std::runtime_error& error) {
      simulation_.load();
      throw std::runtime_error(error.what() + restarted_note());
    }
    patches_.restart_variables(newer_);  // Their initializers may write to other variables.
    install_world();
    imager.forget_shape();
    return problems_;
  }

 private:
  bool crosses_swap() const { return shape_.swaps != simulation_.swaps; }

  /// Refuses what it can before anything is changed.
  void look_ahead(const GameImage& present) {
    match_variables(present);
    keep_holders_of_lost_objects(present);
  }

  std::string restarted_note() const {
    std::string names;
    for (const std::string& symbol : newer_) {
      if (!symbol.ends_with(guard_suffix))
        names += (names.empty() ? "" : ", ") + state_.variables.at(symbol).shown_name();
    }
    return names.empty() ? ""
                         : ". These variables are newer than that tick, and have started again: " + names;
  }

  void match_variables(const GameImage& present) {
    if (shape_.lacks_variables || present.moment.shape->lacks_variables)
      return void(problems_.emplace_back(
          "globals and statics are not rewound, since the game has threads of its own"));
    std::unordered_map<std::uint64_t, std::size_t> roots;
    for (std::size_t i = 0; i < shape_.variables.size(); ++i) roots[shape_.variables[i].birth] = i;
    for (const auto& [symbol, variable] : state_.variables) {
      if (variable.kind == SymbolKind::constant) continue;
      const auto found = roots.find(variable.birth);
      if (found == roots.end() || !can_restore(variable, shape_.variables[found->second].root)) {
        newer_.push_back(symbol);
        continue;
      }
      restored_[symbol] = found->second;
      symbols_[found->second] = symbol;
    }
  }

  bool can_restore(const Variable& variable, const Piece& old) const {
    const Piece now = root_of(variable);
    const heap::ObjectType* type = heap::type_of(old.version);
    if (type == nullptr) return now.size == old.size;
    return now.version != heap::Version::none &&
           unchanged_.next(*type).id == heap::type_of(now.version)->id &&
           !(unchanged_.must_move(*type) && now.begin == old.begin);
  }

  bool is_kept(const GameImage& present, const Piece& piece) const {
    const std::vector<GameShape::Storage>& variables = present.moment.shape->variables;
    return piece.root < variables.size() && !restored_.contains(variables[piece.root].symbol);
  }

  /// Memory may have passed to a variable that is not rewound. It would then have two owners.
  void require_no_shared_blocks(const GameImage& present) const {
    const std::vector<heap::Root> roots = kept_roots();
    const heap::ObjectGraph graph(roots, unchanged_, state_.code, {});
    std::unordered_set<Address> taken;
    for (const heap::Region& region : graph.regions) taken.insert(region.block.begin);
    for (const Piece& piece : present.heap.pieces)
      if (is_kept(present, piece)) {
        taken.insert(piece.begin);
      } else {
        taken.erase(piece.begin);
      }
    for (const Piece& piece : wanted_.heap.pieces) {
      if (piece.kind == Piece::Kind::block && is_restored(piece.root) && taken.contains(piece.begin))
        throw std::runtime_error(
            "some of that tick's memory has passed to a variable that cannot be rewound: " +
            (problems_.empty() ? "a new one" : problems_.front()));
    }
  }

  /// Such as a file that has been closed since, or a body that a physics library has freed.
  void keep_holders_of_lost_objects(const GameImage& present) {
    std::unordered_set<Address> held;
    for (const heap::OutsidePointer& pointer : present.heap.outside) held.insert(pointer.value);
    for (const auto& [value, root] : wanted_.heap.outside) {
      if (held.contains(value)) continue;
      if (root >= shape_.variables.size()) {
        throw std::runtime_error(
            "at that tick " + heap::type_of(wanted_.heap.pieces[root].version)->name +
            " pointed to a library's object that it has let go of since, and Ara cannot bring that back");
      }
      if (!is_restored(root)) continue;
      const std::string& symbol = symbols_.at(root);
      restored_.erase(symbol);
      restored_.erase(symbol + std::string(guard_suffix));
      problems_.push_back(state_.variables.at(symbol).shown_name() +
                          " is not rewound, since it points to a library's objects");
    }
  }

  bool is_restored(std::size_t root) const {
    return root >= shape_.variables.size() ||
           (symbols_.contains(root) && restored_.contains(symbols_.at(root)));
  }

  std::vector<heap::Root> kept_roots() const {
    std::vector<heap::Root> roots =
        VariableUpdate(state_.variables, no_ties_).roots(VariableUpdate::Direction::forward);
    std::erase_if(roots, [this](const heap::Root& root) { return restored_.contains(root.name); });
    return roots;
  }

  std::unordered_set<Address> blocks_that_others_hold(const ThreadPause& pause) const {
    std::vector<heap::Root> roots = kept_roots();
    for (void* asset : simulation_.assets.values()) roots.push_back({address_of(asset), Hold::fixed});
    ForeignMemory foreign(state_.foreign, pause.paused);
    const heap::ObjectGraph graph(roots, unchanged_, state_.code, std::ref(foreign));
    std::unordered_set<Address> blocks;
    for (const heap::Region& region : graph.regions) blocks.insert(region.block.begin);
    return blocks;
  }

  void exchange_memory(const GameImage& present, const ThreadPause& pause) {
    std::unordered_set<Address> in_use = blocks_that_others_hold(pause);
    for (const Piece& piece : present.heap.pieces) {
      if (is_kept(present, piece)) in_use.insert(piece.begin);
    }
    const auto stays = [this](const Piece& piece) {
      return !is_restored(piece.root) && (piece.kind != Piece::Kind::block || heap::block_at(piece.begin));
    };
    heap::restore_image(present.heap, wanted_.heap, stays, in_use);
    try {
      migrate();
    } catch (const std::runtime_error&) {
      heap::restore_image(wanted_.heap, present.heap, [](const Piece&) { return false; }, in_use);
      throw;
    }
    // A static that is to be initialized again will register its destructor again.
    std::unordered_set<Address> unstarted;
    for (const auto& [symbol, root] : restored_) {
      if (!has_started(symbol)) unstarted.insert(state_.variables.at(symbol).address);
    }
    take_destructors([&](const Destructor& each) { return unstarted.contains(address_of(each.variable)); });
  }

  bool has_started(const std::string& symbol) const {
    const auto guard = restored_.find(symbol + std::string(guard_suffix));
    return guard == restored_.end() || *wanted_.heap.bytes_of(wanted_.heap.pieces[guard->second]) != 0;
  }

  Address borrow(Address begin, std::size_t size, heap::Version version) {
    heap::borrow(begin, size, version);
    return borrowed_.emplace_back(begin);
  }

  void add_variable(const std::string& symbol, const Piece& old, std::vector<heap::Root>& roots) {
    const Variable& variable = state_.variables.at(symbol);
    const Piece now = root_of(variable);
    const bool has_objects = old.version != heap::Version::none && has_started(symbol);
    if (now.begin == old.begin) {
      if (has_objects) roots.push_back({old.begin, Hold::fixed, 0, variable.shown_name()});
    } else if (has_objects) {
      std::memset(at(now.begin), 0, now.size);
      roots.push_back(
          {borrow(old.begin, old.size, old.version), Hold::fixed, now.begin, variable.shown_name()});
    } else {
      std::memcpy(at(now.begin), at(variable.type ? variable.image.begin : old.begin), now.size);
    }
  }

  /// Null if the code has no such type any more.
  LayoutPtr layout_now(const GameShape::Type& type) const {
    LayoutPtr found;
    for (const LayoutPtr& layout : simulation_.bound->layouts.with_role()) {
      if (layout->role == type.role &&
          (layout->name == type.name || (!found && is_formerly(layout->former_names, type.name))))
        found = layout;
    }
    return type.layout ? found : nullptr;
  }

  void add_objects(const Piece& old, const Layout& was, const Layout& layout,
                   std::vector<heap::Root>& roots) {
    if (old.used == 0) return;
    const heap::ObjectType* type = heap::type_of(old.version);
    if (type == nullptr && was.size != layout.size)
      throw std::runtime_error("the layout of " + layout.name + " has changed too much since that tick");
    if (type == nullptr) return;
    heap::Root& root =
        roots.emplace_back(borrow(old.begin, old.used, old.version), Hold::fixed, 0, layout.name);
    if (!unchanged_.must_move(*type)) return;
    const std::size_t size = old.used / was.size * layout.size;
    root.destination = address_of((moved_[old.begin] = allocate_aligned(size, layout.alignment)).get());
    std::memset(at(root.destination), 0, size);
    borrow(root.destination, size, heap::version_of(unchanged_.next(*type)));
  }

  /// The memory holds the image's objects, in their layouts of that time.
  void migrate() {
    std::vector<heap::Root> roots = kept_roots();
    for (const auto& [symbol, root] : restored_) add_variable(symbol, wanted_.heap.pieces[root], roots);
    for (const GameShape::Type& type : shape_.types) layouts_.push_back(layout_now(type));
    for (const RecordedColumn& column : columns_) {
      const GameShape::Type& type = shape_.types[column.type];
      if (!layouts_[column.type]) continue;
      for (const Piece& old :
           type.role == TypeRole::behaviour ? column.behaviours : std::span(column.cells, 1))
        add_objects(old, *type.layout, *layouts_[column.type], roots);
    }
    const auto is_outdated = [this](const Piece& piece) {
      return piece.version != heap::Version::none && unchanged_.must_move(*heap::type_of(piece.version));
    };
    if (std::ranges::none_of(roots, &heap::Root::destination) &&
        std::ranges::none_of(wanted_.heap.pieces, is_outdated) && wanted_.heap.guests.empty() &&
        shape_.reorderings == state_.reordered.size())
      return;

    heap::ModuleCode code = state_.code;
    code.address_of = [this](const std::string& name) { return address_of(linker_.address(name)); };
    code.defaults = state_.earlier_defaults;
    code.reordered.insert(state_.reordered.begin() + static_cast<std::ptrdiff_t>(shape_.reorderings),
                          state_.reordered.end());
    // The values that undo keeps may own the very blocks that have come back.
    heap::DroppedValues dropped;
    heap::Relocation relocation({roots, unchanged_, code, dropped});
    for (const auto& [root, obstacle] : relocation.holders_of_obstacles())
      throw std::runtime_error("an edit since that tick has changed " + obstacle->what + " that " +
                               root->name + " held, and it cannot be migrated");
    relocation.apply();
    state_.dropped = std::move(dropped);
    simulation_.caller.run("the default value of a new field", [&] { relocation.finish(); });
  }

  /// Gives where the objects are now, and frees their old memory if they have moved.
  void* take_memory(const Piece& old) {
    auto moved = moved_.extract(old.begin);
    if (!moved) return at(old.begin);
    std::free(at(old.begin));
    return moved.mapped().release();
  }

  Column column_for(const RecordedColumn& recorded, const ComponentType& type) {
    const Cell cell = cell_for(type.role, type.layout.get());
    const Piece& old = *recorded.cells;
    const std::size_t count = recorded.entities.size();
    if (type.layout && old.used != 0) {
      const std::size_t capacity = moved_.contains(old.begin) ? count : old.size / cell.size;
      Column column(cell, take_memory(old), count, capacity);
      for (std::size_t row = 0; row < recorded.behaviours.size(); ++row) {
        auto& attachment = *static_cast<Attachment*>(column.at(row));
        attachment.object = take_memory(recorded.behaviours[row]);
        if (crosses_swap() && attachment.stage == Attachment::Stage::running)
          attachment.stage = Attachment::Stage::awaits_reload;
      }
      return column;
    }
    if (old.kind == Piece::Kind::allocation) std::free(at(old.begin));
    for (const Piece& behaviour : recorded.behaviours) std::free(at(behaviour.begin));
    Column column(cell);
    for (std::size_t row = 0; row < count && recorded.archetype; ++row) {
      void* room = column.push();
      if (type.is_behaviour()) ::new (room) Attachment{nullptr, Attachment::Stage::awaits_reload};
    }
    return column;
  }

  std::unique_ptr<Store> make_store(Store& old) {
    auto store = std::make_unique<Store>();
    store->next_id = wanted_.moment.next_id;
    std::vector<ComponentType*> types;
    for (std::size_t i = 0; i < shape_.types.size(); ++i) {
      const GameShape::Type& recorded = shape_.types[i];
      ComponentType& type = *types.emplace_back(
          &store->type_named(layouts_[i] ? layouts_[i]->name : recorded.name, recorded.role));
      if (layouts_[i]) type.layout = layouts_[i];
      ComponentType& now = old.type_named(type.name, type.role);
      type.dormant = recorded.layout ? std::move(now.dormant) : recorded.dormant;
      type.earlier = std::move(now.earlier);
    }
    store->index_types();
    std::vector<Archetype*> archetypes;
    for (const std::vector<std::size_t>& indexes : shape_.archetypes) {
      std::vector<ComponentType*> own;
      for (const std::size_t index : indexes) own.push_back(types[index]);
      sort_types(own);
      Archetype& archetype = store->archetype_of(own);
      archetype.entities = wanted_.entities_of(archetypes.size());
      for (std::size_t row = 0; row < archetype.entities.size(); ++row)
        store->add(archetype.entities[row]) = {&archetype, row};
      archetypes.push_back(&archetype);
    }
    for (const RecordedColumn& column : columns_) {
      ComponentType& type = *types[column.type];
      (column.archetype ? *archetypes[*column.archetype]->column(type) : type.resource) =
          column_for(column, type);
    }
    return store;
  }

  void install_world() {
    std::ranges::for_each(std::exchange(borrowed_, {}), heap::give_back);
    // Their memory has been freed, or is the image's.
    Store& old = simulation_.world.store();
    for (ComponentType& type : old.types()) {
      for (const Slice& slice : old.slices(type)) slice.column->abandon();
    }
    simulation_.world.replace_store(make_store(old));
    const Moment& moment = wanted_.moment;
    const float dt = std::exchange(simulation_.time, moment.time).dt;
    if (dt != moment.time.dt) game_.set_tick_rate(1.0 / dt);
    simulation_.input.keys = moment.previous_keys;
    simulation_.input.advance(moment.controls);
    moment.random.restore();
    simulation_.history = shape_.history;
    game_.enable_all();
    simulation_.complete_world();
  }

  const GameImage& wanted_;
  const GameShape& shape_;
  const std::vector<RecordedColumn> columns_;
  Game& game_;
  Simulation& simulation_;
  PatchRuntime& patches_;
  ModuleState& state_;
  const PatchLinker& linker_;
  const heap::TypeChanges unchanged_;
  const VariableTies no_ties_;
  std::map<std::string, std::size_t> restored_;  // The variables, each with its root.
  std::map<std::size_t, std::string> symbols_;   // The other way round.
  std::vector<std::string> newer_;               // Those that an edit has added or started again since.
  std::vector<LayoutPtr> layouts_;               // For each of the shape's types.
  std::map<Address, AlignedBytes> moved_;
  std::vector<Address> borrowed_;
  std::vector<std::string> problems_;
};

}  // namespace

std::vector<std::string> rewind_to(const GameImage& wanted, Game& game, GameImager& imager,
                                   PatchRuntime& patches, const PatchLinker& linker) {
  return Rewinding(wanted, game, patches, linker).run(imager);
}

}  // namespace ara::host
