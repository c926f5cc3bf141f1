// Everything that a module uses. See docs/guide/modules.md.
#pragma once

// IWYU pragma: begin_exports
#include <ara/assets.hpp>
#include <ara/behaviour.hpp>
#include <ara/canvas.hpp>
#include <ara/detail/thunks.hpp>
#include <ara/entity.hpp>
#include <ara/input.hpp>
#include <ara/markers.hpp>
#include <ara/query.hpp>
#include <ara/time.hpp>
#include <ara/world.hpp>
// IWYU pragma: end_exports
