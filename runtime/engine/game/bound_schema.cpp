#include "runtime/engine/game/bound_schema.hpp"

#include <ara/assets.hpp>
#include <ara/input.hpp>

namespace ara {
namespace {

detail::Selection selection_for(const schema::Parameter& parameter, LiveWorld& world) {
  std::vector<detail::Term> terms;
  for (const std::string& name : parameter.with) terms.push_back({{key_of(name), name.c_str()}, false});
  for (const std::string& name : parameter.without) terms.push_back({{key_of(name), name.c_str()}, true});
  return world.selection_of(terms);
}

void* fixed_argument(Supply supply, World& world, Canvas& canvas) {
  switch (supply) {
    case Supply::world:
      return &world;
    case Supply::time:
      return &world.resource<Time>();
    case Supply::input:
      return &world.resource<Input>();
    case Supply::assets:
      return &world.resource<Assets>();
    case Supply::canvas:
      return &canvas;
    default:
      return nullptr;
  }
}

}  // namespace

Routine::Routine(const schema::Function& function, const SymbolResolver& resolver, LiveWorld& world,
                 Canvas& canvas)
    : function_(&function),
      world_(&world),
      address_(resolve_symbol(resolver, function.symbol)),
      invoke_(reinterpret_cast<decltype(invoke_)>(resolve_symbol(resolver, function.invoke))),
      arguments_(function.parameters.size()) {
  for (const schema::Parameter& parameter : function.parameters) {
    Binding& binding = bindings_.emplace_back();
    binding.fixed = fixed_argument(parameter.supply, world, canvas);
    if (parameter.supply == Supply::resource) binding.resource = key_of(parameter.type);
    if (parameter.supply == Supply::query) binding.selection = selection_for(parameter, world);
    binding.make_default = reinterpret_cast<Constructor>(resolve_symbol(resolver, parameter.default_value));
  }
}

void Routine::call(std::span<const Object> given, void* result) {
  std::size_t next_given = 0;
  for (std::size_t i = 0; i < bindings_.size(); ++i) {
    const schema::Parameter& parameter = function_->parameters[i];
    Binding& binding = bindings_[i];
    if (parameter.supply == Supply::resource) {
      arguments_[i] = world_->resource_of({binding.resource, parameter.type.c_str()});
    } else if (parameter.supply == Supply::query) {
      arguments_[i] = &binding.selection;  // A Query has the layout of a Selection.
    } else {
      arguments_[i] = parameter.supply == Supply::argument ? given[next_given++].get() : binding.fixed;
    }
  }
  invoke_(address_, arguments_.data(), result);
}

void BoundSchema::link(const SymbolResolver& resolver, LiveWorld& world, Canvas& canvas) {
  layouts.link(resolver);
  for (const schema::Function& function : schema.functions)
    routines.emplace_back(function, resolver, world, canvas);
  for (const LayoutPtr& layout : layouts.with_role()) {
    if (layout->role == TypeRole::behaviour) behaviours.push_back(layout);
  }
}

}  // namespace ara
