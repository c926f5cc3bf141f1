// One schema, bound to the code that it describes: its layouts, and its marked functions ready to call.
#pragma once

#include <vector>

#include "runtime/engine/ecs/live_world.hpp"

namespace ara {

class Canvas;

class Routine {
 public:
  using Constructor = void (*)(void*);

  Routine(const schema::Function& function, const SymbolResolver& resolver, LiveWorld& world, Canvas& canvas);

  const schema::Function& function() const { return *function_; }
  /// Constructs the default of a command's argument; null if it has none.
  Constructor default_of(std::size_t parameter) const { return bindings_[parameter].make_default; }

  /// `given` are a command's own arguments, in order. The result is constructed at `result`.
  void call(std::span<const Object> given = {}, void* result = nullptr);

 private:
  struct Binding {
    void* fixed = nullptr;
    detail::TypeKey resource = 0;
    detail::Selection selection;
    Constructor make_default = nullptr;
  };

  const schema::Function* function_;
  LiveWorld* world_;
  void* address_;
  void (*invoke_)(void*, void**, void*);
  std::vector<Binding> bindings_;
  std::vector<void*> arguments_;
};

struct BoundSchema {
  explicit BoundSchema(Schema described) : schema(std::move(described)), layouts(schema.types) {}
  BoundSchema(const BoundSchema&) = delete;

  /// Throws if a symbol is missing.
  void link(const SymbolResolver& resolver, LiveWorld& world, Canvas& canvas);

  const Schema schema;
  Layouts layouts;
  std::vector<Routine> routines;      // In running order.
  std::vector<LayoutPtr> behaviours;  // By name, which is their running order.
};

}  // namespace ara
