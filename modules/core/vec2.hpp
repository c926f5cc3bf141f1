// Points and directions in the plane.
#pragma once

#include <cmath>

namespace core {

inline constexpr float full_turn = 6.2831853F;

struct Vec2 {
  float x = 0;
  float y = 0;
};

inline Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
inline Vec2 operator*(Vec2 a, float factor) { return {a.x * factor, a.y * factor}; }
inline Vec2& operator+=(Vec2& a, Vec2 b) { return a = a + b; }

inline float length(Vec2 a) { return std::sqrt(a.x * a.x + a.y * a.y); }
/// Of length 1, or zero if `a` is.
inline Vec2 unit(Vec2 a) { return a * (1 / (length(a) + 1e-6F)); }
inline Vec2 sideways(Vec2 a) { return {-a.y, a.x}; }
inline Vec2 direction(float angle) { return {std::cos(angle), std::sin(angle)}; }

}  // namespace core
