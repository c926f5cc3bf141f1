// Ties a libuv handle to the state that its callbacks need. Internal to this folder.
#pragma once

#include <uv.h>

#include <string>
#include <system_error>

#include "runtime/base/event_loop/loop.hpp"

namespace ara {

inline void check_uv(int status, const std::string& what) {
  if (status < 0) throw std::system_error(-status, std::generic_category(), what);
}

template <class State, class Handle>
State& state_of(Handle* handle) {
  return *static_cast<State*>(handle->data);
}

template <class State>
uv_handle_t* handle_of(State& state) {
  return reinterpret_cast<uv_handle_t*>(&state.handle);
}

/// Allocates a State, which must have a member `handle`. The deleter frees it on a later turn of the loop, so
/// a running callback can still use it.
template <class State>
HandlePtr<State> make_handle() {
  auto* made = new State{};
  made->handle.data = made;
  return {made, [](State* state) {
            if (state->handle.loop == nullptr) return delete state;
            uv_close(handle_of(*state), [](uv_handle_t* handle) { delete &state_of<State>(handle); });
          }};
}

}  // namespace ara
