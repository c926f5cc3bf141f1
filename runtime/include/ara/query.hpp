// Loops over the entities that have some components and lack others.
#pragma once

#include <ara/detail/type_id.hpp>
#include <ara/entity.hpp>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace ara {

class World;

/// In a Query: leaves out the entities that have a T.
template <class T>
struct Without {};

namespace detail {

/// A distinct type, so that the optimizer knows that a write to a component cannot alias Run::end.
enum class RowCount : std::size_t {};

/// Consecutive rows that a query visits. The world sets `end` to 0 to stop the loop early, when an edit means
/// that a row may have to be skipped.
struct Run {
  RowCount end{};
  const Entity* entities = nullptr;
  void* const* columns = nullptr;
};

/// The only data member of a Query, so the runtime can pass a Selection for any Query<Ts...>.
struct Selection {
  World* world = nullptr;
  std::size_t filter = 0;

  std::size_t count() const;
};

/// One `each` in progress. Storage does not move while there is one.
class Iteration {
 public:
  explicit Iteration(const Selection& selection);
  Iteration(const Iteration&) = delete;
  Iteration& operator=(const Iteration&) = delete;
  ~Iteration();

  /// The next run, given how many rows of the last one were visited. Null at the end.
  const Run* next(std::size_t visited);

 private:
  World* world_;
  std::size_t level_;
};

template <class Indices, class... Ts>
struct Loop;

template <std::size_t... I, class... Ts>
struct Loop<std::index_sequence<I...>, Ts...> {
  template <class F>
  static void each(const Selection& selection, F& function) {
    Iteration iteration(selection);
    std::size_t visited = 0;
    while (const Run* run = iteration.next(visited)) {
      visited = rows(function, *run, run->entities, static_cast<Ts*>(run->columns[I])...);
    }
  }

  template <class F>
  static std::size_t rows(F& function, const Run& run, [[maybe_unused]] const Entity* entities,
                          Ts*... columns) {
    std::size_t row = 0;
    for (; row < static_cast<std::size_t>(run.end); ++row) {
      if constexpr (requires { function(entities[row], columns[row]...); }) {
        function(entities[row], columns[row]...);
      } else {
        function(columns[row]...);
      }
    }
    return row;
  }
};

template <class... Ts>
struct List {};

/// Takes each Without out of a query's terms.
template <class Kept, class... Terms>
struct LoopOver;
template <class... Kept>
struct LoopOver<List<Kept...>> : Loop<std::index_sequence_for<Kept...>, Kept...> {};
template <class... Kept, class T, class... Rest>
struct LoopOver<List<Kept...>, T, Rest...> : LoopOver<List<Kept..., T>, Rest...> {};
template <class... Kept, class T, class... Rest>
struct LoopOver<List<Kept...>, Without<T>, Rest...> : LoopOver<List<Kept...>, Rest...> {};

struct Term {
  TypeId type;
  bool excluded;
};

template <class T>
Term term(const T* /*tag*/) {
  return {type_id<T>(), false};
}

template <class T>
Term term(const Without<T>* /*tag*/) {
  return {type_id<std::remove_const_t<T>>(), true};
}

}  // namespace detail

/// The entities that have all of Ts. `const T` is read-only, and `Without<T>` excludes.
template <class... Ts>
class Query {
 public:
  /// Calls `function(Ts&...)` or `function(Entity, Ts&...)`. It may spawn, despawn, add and remove.
  template <class F>
  void each(F&& function) const {
    detail::LoopOver<detail::List<>, Ts...>::each(selection_, function);
  }

  /// How many entities an `each` would visit now.
  std::size_t size() const { return selection_.count(); }
  bool empty() const { return size() == 0; }

 private:
  friend class World;
  explicit Query(detail::Selection selection) : selection_(selection) {}

  detail::Selection selection_;
};

}  // namespace ara
