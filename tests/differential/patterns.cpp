#include "tests/differential/patterns.hpp"

namespace ara::differential {
namespace {

constexpr Pattern common{.name = "common declarations", .header = R"(
#define BONUS @0#
#define DETAIL @5[0|1|2]
constexpr int scale = @1# + 1;
inline long mix(long a, long b) { return a * @2[3|5|7] + b; }
template <class T> T twice(T value) { return value + value @3[|+ 1|- 2]; }
struct Point { @4[int x = 1; int y = 2;|int y = 2; int x = 1;|long pad = 9; int x = 1; long y = 2;] };
inline long tuned(long x) { return x + @6#; }
struct Callable {
  virtual ~Callable() = default;
  virtual long call(int x) = 0;
};
template <class F> struct Holder : Callable {
  explicit Holder(F f) : function(f) {}
  long call(int x) override { return function(x); }
  F function;
};
template <class F> Callable* hold(F f) { return new Holder<F>(f); }
template <class F> long apply(int x, F f) { return f(x) + f(x + 1); }
)"};

constexpr std::string_view optional = R"(#pragma once
#define HAS_OPTIONAL 1
inline long tuned(int x) { return x + 5000; }
)";

constexpr Pattern all[] = {
    {.name = "free function", .source = R"(
long piece_$(int x) {
  @!long sum = @0#;
  @1[|for (int i = 0; i < x; ++i) sum += i * @2#;|if (x > 2) sum = mix(sum, @2#);]
  return sum + x * @3[2|scale|BONUS|twice(x)];
}
)"},
    {.name = "static function and recursion", .source = R"(
static long down_$(int n) { return n <= 0 ? @0# : down_$(n - 1) + @1#; }
namespace {
@2[int|long|short] side_$(@3[int|long] n) { return n + @4#; }
}
long piece_$(int x) { @!return down_$(x) * 3 + side_$(x); }
)"},
    {.name = "switch and string literals", .source = R"(
static const char* word_$(int x) {
  switch (x) {
    case 0: return "zero";
    case 1: return "one";
    case @0[2|3|7]: return "w@1#";
    case 4: return "four";
    default: return "@2[many|lots|plenty]";
  }
}
long piece_$(int x) {
  @!long sum = 0;
  for (const char* c = word_$(x); *c; ++c) sum = sum * @3[2|3] + *c;
  return sum;
}
)"},
    {.name = "members, constructor and operator", .source = R"(
struct Tank_$ {
  explicit Tank_$(int x) : fuel(x + @0#) {}
  long inside() const { return fuel * @1#; }
  long outside() const;
  @2[|long spare() const { return 4; }]
  long operator+(int x) const { return fuel + x + @3#; }
  static long shared() { return @4#; }
  long fuel;
  int armour = @5#;
};
long Tank_$::outside() const { return armour - @6# @2[|+ spare()]; }
long piece_$(int x) {
  @!Tank_$ tank(x);
  return tank.inside() + tank.outside() + (tank + x) + Tank_$::shared();
}
)"},
    {.name = "virtual functions of a live object",
     .header = R"(
struct Shape_$ {
  @0[|virtual long first() { return 1; }]
  virtual long area(int x) { return x + @1#; }
  virtual long edge(int x);
};
Shape_$& shape_$();
)",
     .source = R"(
long Shape_$::edge(int x) { return x * @2#; }
struct Square_$ : Shape_$ {
  long area(int x) override { return x * x + @3#; }
  @4[|long edge(int x) override { return Shape_$::edge(x) + 500; }]
};
static Shape_$* live_$ = new @5[Square_$|Shape_$];
Shape_$& shape_$() { return *live_$; }
long piece_$(int x) { @!return live_$->area(x) + (dynamic_cast<Square_$*>(live_$) ? @6# : 0); }
)",
     .elsewhere = "shape_$().edge(x)"},
    {.name = "inline function and default argument",
     .header = R"(
inline long tax_$(int x, int rate = @0#) { return x * rate + @1#; }
inline long levy_$() { static int levy = @2#; return levy + @3#; }
inline int toll_$ = @4#;
)",
     .source = "long piece_$(int x) { @!return tax_$(x) + levy_$() * @5# + toll_$; }\n",
     .elsewhere = "tax_$(x + 1) + levy_$() + toll_$"},
    {.name = "templates and a specialization",
     .header = R"(
template <class T> long weigh_$(T value) { return sizeof(T) * @0# + long(value); }
@1[|template <> inline long weigh_$(char) { return -7; }]
template <int N> struct Ring_$ {
  long at(int x) const { return x % N + @2#; }
  static inline int size = N + @3#;
};
)",
     .source = R"(
long piece_$(int x) { @!return weigh_$(@4[x|char(x)|x * 0.5]) + Ring_$<@5[2|3|5]>().at(x) + Ring_$<2>::size; }
)",
     .elsewhere = "weigh_$(char(x)) + Ring_$<3>().at(x)"},
    {.name = "passed lambdas", .source = R"(
long piece_$(int x) {
  @!long sum = 0, step = @0#;
  @1[|sum += apply(x, [](int n) { return n * 1000L; });]
  sum += apply(x, [@2[&|=]](int n) { return n * step + @3#; });
  sum += apply(x, [](auto n) { return n - @4# @5[|+ scale|+ mix(n, 1)]; });
  return sum;
}
)"},
    {.name = "stored lambdas", .source = R"(
static Callable* first_$ = nullptr;
static long (*second_$)(int) = nullptr;
static void connect_$() {
  @0[|delete hold([](int n) { return n - 9000L; });]
  first_$ = hold([base = 5@1[|, more = 6L]](int n) { return n * base + @2# @1[|+ more]; });
  second_$ = [](int n) -> long { return n + @3# @4[|+ BONUS|+ mix(n, 2)]; };
}
long piece_$(int x) {
  @!if (!first_$) connect_$();
  return first_$->call(x) * @5[2|3] + second_$(x);
}
)"},
    {.name = "lambda in an initializer", .source = R"(
@0[|static auto other_$ = [](int n) { return n * 77L; };]
static auto rule_$ = [](int n) { return n + @1#L; };
long piece_$(int x) {
  @!static Callable* kept = hold([](int n) { return n * @2#L; });
  return rule_$(x) + kept->call(x) @0[|+ other_$(x)];
}
)"},
    {.name = "overloads before and after a use", .source = R"(
static long pick_$(double) { return @0#; }
@1[|static long pick_$(int) { return 200; }]
long piece_$(int x) { @!return pick_$(x) + pick_$(short(x)) * @2#; }
@3[|static long pick_$(short) { return 3000; }]
)"},
    {.name = "names that hide others", .source = R"(
constexpr int depth_$ = @0#;
namespace inner_$ {
@1[|constexpr int depth_$ = 400;]
using Number = @2[int|char|double];
long look(int x) { return depth_$ + long(Number(x * 40.5)) + @3#; }
}
long piece_$(int x) { @!return inner_$::look(x); }
)"},
    {.name = "constants and enumerators",
     .header = R"(
enum class Mode_$ { @0[|idle,] walk, run = @1# + 2 };
constexpr int limit_$(int n) { return n * @2[2|3|4]; }
const int cap_$ = limit_$(@3#);
)",
     .source = R"(
static constexpr int table_$[] = {@4#, scale, limit_$(2) @5[|, 8]};
long piece_$(int x) {
  @!char room[limit_$(3)];
  return table_$[x % 3] + sizeof table_$ + sizeof room + int(Mode_$::walk) + cap_$ + @6#;
}
)",
     .elsewhere = "cap_$ + int(Mode_$::run)"},
    {.name = "macros", .source = R"(
#define GAIN_$(n) ((n) * @0#)
@1[|#define EXTRA_$]
long piece_$(int x) {
  @!long sum = GAIN_$(x) + @2#;
#ifdef EXTRA_$
  sum += 600 + @3#;
#endif
  return sum;
}
#undef GAIN_$
#define GAIN_$(n) @4#
)"},
    {.name = "layouts",
     .header = R"(
struct Item_$ { @0[|char tag = 1;|double weight = 2;] @1[int|long|short] count = 3; Point at; };
long worth_$(Item_$ item);
)",
     .source = R"(
static Item_$ stock_$[2];
long worth_$(Item_$ item) { return item.count * @2# + item.at.y; }
long piece_$(int x) { @!return stock_$[1].count + stock_$[1].at.x * x + sizeof(Item_$) + @3#; }
)",
     .elsewhere = "worth_$(Item_$())"},
    {.name = "globals, statics and thread-locals",
     .header = "extern long gold_$;\n",
     .source = R"(
long gold_$ = @0# @1[|+ scale|+ BONUS];
static thread_local int mine_$ = @2#;
static long* purse_$ = &gold_$;
@3[|static long* bank_$ = new long(70);]
long piece_$(int x) {
  @!@4[|static int before = 11; x += before;]
  static int kept = @5#;
  return *purse_$ + mine_$ * x + kept + @6# @3[|+ *bank_$];
}
)",
     .elsewhere = "gold_$"},
    {.name = "function pointers", .source = R"(
static long left_$(int x) { return x - @0#; }
static long right_$(int x) { return x + @1#; }
static long (*chosen_$)(int) = @2[left_$|right_$];
struct Hand_$ { long wave(int x) { return x * @3#; } };
static auto member_$ = &Hand_$::wave;
long piece_$(int x) { @!return chosen_$(x) + (chosen_$ == left_$) * 100 + (Hand_$().*member_$)(x); }
)"},
    {.name = "exceptions",
     .header = R"(
struct Trouble_$ { @0[|long pad = 0;] long code = 0; };
struct Worse_$ : Trouble_$ {};
)",
     .source = R"(
struct Guard_$ { long& sum; ~Guard_$() { sum += @1#; } };
static void risk_$(int x, long& sum) {
  Guard_$ guard{sum};
  @2[Trouble_$|Worse_$] trouble;
  trouble.code = @3#;
  if (x > @4[0|2|9]) throw trouble;
}
long piece_$(int x) {
  @!long sum = 0;
  try { risk_$(x, sum); }
  @5[|catch (const Worse_$&) { sum += 800; }]
  catch (const Trouble_$& trouble) { sum += trouble.code * 2; }
  return sum;
}
)"},
    {.name = "line numbers", .source = R"(
static long caller_$(int line = __builtin_LINE()) { return line; }
static long above_$() {@0[ |
|

]return @1#; }
long piece_$(int x) { @!return __LINE__ * 100 + above_$() + x @2[|+ caller_$()|+ __COUNTER__]; }
)"},
    {.name = "deduced types and concepts", .source = R"(
static auto half_$(int x) { return x / @0[2|2.0|2.0f]; }
template <class T> concept Wide_$ = sizeof(T) > @1[2|4];
template <class T> long kind_$(T) { if constexpr (Wide_$<T>) return @2#; else return -1; }
long piece_$(int x) {
  @!struct Local { long get() { return @3#; } };
  return long(half_$(x) * 10) + kind_$(half_$(x)) + Local().get();
}
)"},
    {.name = "several and virtual bases", .source = R"(
struct Root_$ { virtual long root() { return @0#; } };
struct Left_$ : @1[|virtual] Root_$ { virtual long left() { return 1; } @2[|long pad = 0;] };
struct Right_$ { virtual long right(int x) { return x; } };
struct Both_$ : Left_$, Right_$ {
  long own = 6;
  long right(int x) override { return own * x + @3#; }
  @4[|long root() override { return own + 900; }]
};
static Both_$ both_$;
static Right_$* as_right_$ = &both_$;
long piece_$(int x) { @!return as_right_$->right(x) + dynamic_cast<Root_$*>(as_right_$)->root(); }
)"},
    {.name = "operators, conversions and lookup by argument", .source = R"(
namespace space_$ {
struct Gem { int cut; operator long() const { return cut + @0#; } };
@1[|long operator*(Gem gem, int x) { return gem.cut * x + 7000; }]
@2[|long shine(Gem) { return 300; }]
long dull(int) { return 40; }
}
namespace use_$ {
static long shine(long) { return 1; }
static long dull(double) { return 2; }
@3[|using space_$::dull;]
template <class T> long polish(T gem) { return shine(gem); }
}
long piece_$(int x) { @!return space_$::Gem{2} * x + use_$::polish(space_$::Gem{x}) + use_$::dull(x) + @4#; }
)"},
    {.name = "linkage, constness and noexcept", .source = R"(
@0[|static|inline|extern "C"|static constexpr] long link_$(int x) @1[|noexcept] { return x + @2#; }
@3[|static|const|inline|thread_local|constexpr] int level_$ = @4#;
static int slots_$[@5[2|3|40]] = {1, @6#};
long piece_$(int x) { @!return link_$(x) + noexcept(link_$(x)) * 100 + level_$ + slots_$[1] + sizeof slots_$; }
)"},
    {.name = "unnamed types, bit-fields and bindings",
     .source = R"(
@0[|static struct { long unused = 3; } spare_$;]
static struct { int low : @1[3|6] = 3; long get(int x) { return low + x * @2#; } } bits_$;
enum { first_$ = @3#, second_$ };
#pragma pack(push, @4[1|8])
struct Packed_$ { char small; long large; };
#pragma pack(pop)
long piece_$(int x) {
  @!struct Pair { int a = @5#, b = 2; };
  auto [a, b] = Pair();
  return bits_$.get(x) + second_$ + sizeof(Packed_$) + a * b @0[|+ spare_$.unused];
}
)",
     .home = Home::unnamed_types},
    {.name = "statics in templates and lambdas, and temporaries", .source = R"(
template <class T> long stash_$() { static T kept = @0#; return kept + @1#; }
static const long& bound_$ = @2# + 1L;
static const char* motto_$ = "m@3#";
long piece_$(int x) {
  @!@4[|x += [] { static int other = 500; return other; }();]
  auto inner = [](int n) { static int kept = @5#; return kept * n + @6#; };
  return stash_$<@7[int|long]>() + bound_$ + motto_$[1] + inner(x);
}
)"},
    {.name = "standard containers and std::function",
     .source = R"(
struct Coin_$ { @0[|long pad = 1;] int value = 4; };
static std::vector<Coin_$> coins_$(3);
static std::function<long(int)> reward_$ = [](int n) { return n * @1#L; };
long piece_$(int x) {
  @!std::vector<@2[int|long]> seen{x, @3#};
  for (const Coin_$& coin : coins_$) seen.push_back(coin.value);
  std::function<long()> last = [&] { return seen.back() + seen[1] + @4#; };
  return reward_$(x) + last();
}
)",
     .home = Home::library},
    {.name = "suspended coroutine",
     .source = R"(
struct Echo_$ {
  struct promise_type {
    Echo_$ get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};
static long wire_$ = 0;
static long boost_$() { return @0#; }
static Echo_$ echo_$() {
  @1[|long held = 30;]
  for (;;) {
    wire_$ = wire_$ * @2# + boost_$() @1[|+ held];
    co_await std::suspend_always();
  }
}
long piece_$(int x) {
  @!static Echo_$ echo = echo_$();
  wire_$ = x;
  echo.handle.resume();
  return wire_$ + @3#;
}
)",
     .home = Home::library},
};

constexpr std::string_view all_mistakes[] = {
    "x = (x + ; ",
    "x = undeclared; ",
    "static_assert(sizeof(x) == 1); ",
    "x = [](auto n) { return n.missing; }(x); ",
    "int defined_nowhere(); x = defined_nowhere(); ",
    "{ ",
};

}  // namespace

const Pattern& common_pattern() { return common; }
std::string_view optional_header() { return optional; }
std::span<const Pattern> source_patterns() { return all; }
std::span<const std::string_view> mistakes() { return all_mistakes; }

}  // namespace ara::differential
