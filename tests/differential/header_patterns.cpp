#include "tests/differential/patterns.hpp"

namespace ara::differential {
namespace {

constexpr Pattern all[] = {
    {.name = "inline functions that call each other",
     .header = R"(
inline long deep_$(int x) { @!return x * @0#; }
static inline long own_$(int x) { static int bias = @1#; return deep_$(x) + bias + @2#; }
[[gnu::always_inline]] inline long forced_$(int x) { return x + @3#; }
inline long top_$(int x) { return @4[deep_$(x)|forced_$(x)|mix(x, 2)|x]; }
)",
     .source = "long piece_$(int x) { return own_$(x) + @5[top_$(x)|forced_$(x)|7]; }\n",
     .elsewhere = "own_$(x) + forced_$(x) + @6[top_$(x)|0]"},
    {.name = "constexpr functions in types and conditions",
     .header = R"(
constexpr int seed_$ = @0#;
constexpr int fold_$(int n) { return n % @1[3|5|7] + 1; }
consteval int fixed_$() { return fold_$(seed_$) + @2#; }
template <int N = fold_$(seed_$)> struct Row_$ { char cells[N]; static constexpr int width = N; };
template <class T> constexpr long cost_$ = sizeof(T) + @3#;
@4[|template <> inline constexpr long cost_$<char> = 90;]
)",
     .source = R"(
long piece_$(int x) {
  @!switch (x) { case fold_$(seed_$): return -1; }
  if constexpr (fixed_$() % 2 == 0) x += 100;
  return x + sizeof(Row_$<>);
}
)",
     .elsewhere = "Row_$<>::width + cost_$<char> + cost_$<Row_$<>> + fixed_$()"},
    {.name = "static members and inline variables",
     .header = R"(
struct Rules_$ {
  static constexpr int lives = @0#;
  static const int rounds = lives + @1#;
  static inline long purse = @2# + rounds;
  static long bank;
  static long total() { return purse + bank + @3#; }
};
inline constexpr int steps_$[] = {@4#, Rules_$::lives, 3, 4};
inline const int* second_step_$ = &steps_$[@5[1|0|2]];
)",
     .source = R"(
long Rules_$::bank = Rules_$::rounds * 2;
long piece_$(int x) { @!return Rules_$::total() + steps_$[x]; }
)",
     .elsewhere = "Rules_$::bank + Rules_$::purse + *second_step_$ + steps_$[x - 1]"},
    {.name = "members that concepts detect",
     .header = R"(
struct Door_$ {
  @0[|long open() const { return 70; }|long open(int) const { return 80; }]
  @1[|using Key = int;]
  @2[public|private]: long knock() const { return @3#; }
};
template <class T> concept Opens_$ = requires(T t) { t.open(); };
template <class T> concept Keyed_$ = requires { typename T::Key; } @4[|&& Opens_$<T>];
template <class T> long enter_$(T t) { if constexpr (Opens_$<T>) return t.open(); else return 1; }
template <class T> long greet_$(T t) { if constexpr (requires { t.knock(); }) return t.knock(); else return -5; }
)",
     .source = "long piece_$(int x) { @!return enter_$(Door_$()) + x * Keyed_$<Door_$>; }\n",
     .elsewhere = "Opens_$<Door_$> * 200 + greet_$(Door_$())"},
    {.name = "members that SFINAE detects",
     .header = R"(
struct Base_$ { @0[|long size() const { return 11; }] };
struct Bag_$ : Base_$ { @1[|long size() const { return 22; }|long size(int) const { return 33; }] };
template <class T> auto measure_$(const T& t, int) -> decltype(t.size()) { return t.size() + @2#; }
template <class T> long measure_$(const T&, long) { return @3#; }
template <class T, class = void> struct Sized_$ { static constexpr int value = 0; };
template <class T> struct Sized_$<T, decltype(void(T().size()))> { static constexpr int value = 400; };
)",
     .source = "long piece_$(int x) { @!return measure_$(Bag_$(), x); }\n",
     .elsewhere = "Sized_$<Bag_$>::value + measure_$(Base_$(), x)"},
    {.name = "overloads in a header",
     .header = R"(
namespace yard_$ {
struct Log { long cut(long) const { return 1; } @0[|long cut(int) const { return 2; }] };
inline long saw(double) { return @1#; }
@2[|inline long saw(int) { return 100; }|template <class T> long saw(T) { return 200; }]
}
template <class T> long stack_$(T, long) { return 3; }
template <class T> long pile_$(T t) { return stack_$(t, 0); }
namespace yard_$ { @3[|inline long stack_$(Log, int) { return 4000; }] }
)",
     .source = "long piece_$(int x) { @!return yard_$::Log().cut(x) * 10 + yard_$::saw(x); }\n",
     .elsewhere = "pile_$(yard_$::Log()) + yard_$::saw(char(x))"},
    {.name = "special members that nobody names",
     .header = R"(
struct Token_$ {
  long* log;
  Token_$(long* to) : log(to) { *log += @0#; }
  Token_$(const Token_$& other) : log(other.log) { *log += @1#; }
  @2[|Token_$(Token_$&& other) : log(other.log) { *log += 700; }]
  @3[|~Token_$() { *log += 1000; }|~Token_$() { *log += 2000; }]
};
struct Purse_$ { Token_$ token; long spare = @4#; };
)",
     .source = R"(
long piece_$(int x) {
  @!long log = x;
  { Purse_$ first{&log}; Purse_$ second = static_cast<Purse_$&&>(first); log += second.spare; }
  return log;
}
)",
     .elsewhere = "__is_trivially_destructible(Purse_$) + x"},
    {.name = "range-for, conversions and bindings",
     .header = R"(
struct Cursor_$ {
  int at;
  long operator*() const { return at * @0#; }
  void operator++() { at += @1[1|2]; }
  bool operator==(const Cursor_$& end) const { return at >= end.at @2[|- 1]; }
};
struct Span_$ { int last; explicit operator bool() const { return last > @3[0|2]; } @4[int a = 1, b = 2;|int b = 2, a = 1;] };
inline Cursor_$ begin(Span_$) { return {@5[0|1]}; }
inline Cursor_$ end(Span_$ span) { return {span.last + 3}; }
)",
     .source = "long piece_$(int x) { @!long sum = 0; for (long n : Span_$ {x}) sum += n; return sum; }\n",
     .elsewhere = "[x] { auto [l, m, n] = Span_$ {x}; return Span_$ {l} ? m * 10 + n : -m; }()"},
    {.name = "default arguments and aliases",
     .header = R"(
using Unit_$ = @0[int|char|double];
typedef Unit_$ Length_$;
template <class T> using Pair_$ = T[@1[2|3]];
constexpr int usual_$ = @2#;
long reach_$(int x, int extra = usual_$ + @3#);
template <class T = Length_$, int N = @4#> long span_$() { return sizeof(T) * 100 + N; }
namespace old_$ { constexpr int version = 1; }
namespace new_$ { constexpr int version = 2; }
namespace api_$ = @5[old_$|new_$];
)",
     .source = R"(
long reach_$(int x, int extra) { return x + extra; }
long piece_$(int x) { @!return long(Length_$(x * 30.5) * 2) + sizeof(Pair_$<Length_$>); }
)",
     .elsewhere = "reach_$(x) + span_$() + api_$::version"},
    {.name = "inline virtual functions",
     .header = R"(
struct Beast_$ {
  virtual ~Beast_$() = default;
  virtual long roar(int x) const { return x + @0#; }
  virtual long bite() const { return @1#; }
  long fight(int x) const { return roar(x) + bite(); }
};
struct Wolf_$ @2[|final] : Beast_$ {
  long roar(int x) const override { return x * @3#; }
  @4[|long bite() const { return 600; }]
};
template <int N> struct Pack_$ : Beast_$ { long bite() const override { return N + @5#; } };
const Beast_$& beast_$();
)",
     .source = R"(
const Beast_$& beast_$() { static Beast_$* beast = new @6[Wolf_$|Pack_$<2>]; return *beast; }
long piece_$(int x) { @!return Wolf_$().fight(x); }
)",
     .elsewhere = "beast_$().fight(x) + Pack_$<3>().fight(x)"},
    {.name = "lambdas in inline functions",
     .header = R"(
inline long sweep_$(int x) {
  @0[|x += apply(x, [](int n) { return n * 10L; });]
  return apply(x, [x](int n) { return n * x + @1#; });
}
inline auto adder_$(int by) { return [by](auto n) { return n + by + @2#; }; }
template <class T> long each_$(T x) { return apply(x, [](T n) { static int kept = @3#; return n + kept; }); }
inline constexpr auto triple_$ = [](int n) { return n * 3 + @4#; };
)",
     .source = "long piece_$(int x) { @!return sweep_$(x) + adder_$(2)(x) + each_$(x); }\n",
     .elsewhere = "sweep_$(x) + adder_$(x)(1L) + each_$(short(x)) + triple_$(x)"},
    {.name = "class templates, partial specializations and deduction guides",
     .header = R"(
template <class T> struct Box_$ {
  T value;
  Box_$(T v) : value(v + @0#) {}
  long get() const;
  template <class U> long as() const { return U(value) + @1#; }
  friend long peek(Box_$ box) { return box.value + @2#; }
};
template <class T> long Box_$<T>::get() const { return value * sizeof(T) + @3#; }
@4[|Box_$(int) -> Box_$<long>;]
template <class T> struct Rank_$ { static constexpr int value = 1; };
@5[|template <class T> struct Rank_$<T*> { static constexpr int value = 50; };]
extern template struct Box_$<short>;
)",
     .source = R"(
template struct Box_$<short>;
long piece_$(int x) { @!return Box_$(x).get() + Rank_$<int*>::value; }
)",
     .elsewhere = "Box_$<short>(x).get() + Box_$(x).as<char>() + peek(Box_$(x)) + Rank_$<char*>::value"},
    {.name = "operator templates",
     .header = R"(
template <class T> struct Vec_$ { T a, b; };
template <class T> constexpr Vec_$<T> operator+(Vec_$<T> l, Vec_$<T> r) { return {l.a + r.a, l.b + r.b + @0#}; }
template <class T, class S> Vec_$<T> operator*(Vec_$<T> v, S s) { return {v.a * s, v.b * s + @1#}; }
@2[|inline Vec_$<int> operator*(Vec_$<int>, int) { return {0, 900}; }]
template <class T> bool operator==(Vec_$<T> l, Vec_$<T> r) { return l.@3[a|b] == r.a; }
inline Vec_$<int> spot_$(int x) { return {x, 1}; }
)",
     .source =
         "long piece_$(int x) { @!return (spot_$(x) + spot_$(2)).b + (spot_$(x) != spot_$(3)) * 100; }\n",
     .elsewhere = "(spot_$(x) * 2).b"},
    {.name = "operators that a concept constrains",
     .header = R"(
template <class E> concept Mask_$ = __is_enum(E) && requires { E::mask_$; };
template <Mask_$ E> constexpr int operator&(E l, E r) { return int(l) @0[+|*|-] int(r) + @1#; }
template <Mask_$ E> auto operator~(E e) { return int(e) * @2#; }
enum Slot_$ { head_$ = 3, feet_$ = 6 @3[, mask_$|] };
enum class Side_$ { left = 2, right = 5, mask_$ };
)",
     .source = "long piece_$(int x) { @!return (Side_$::left & Side_$::right) + ~Side_$(x); }\n",
     .elsewhere = "(head_$ & feet_$) + ~head_$ + x"},
    {.name = "operators on library types",
     .header = R"(
using Real_$ = float;
constexpr std::array<Real_$, 2 + $> operator/(std::array<Real_$, 2 + $> v, Real_$ by) {
  return {v[0] / by + @0#, v[1] @1[|/ by]};
}
inline long operator-(const std::array<char, 2 + $>& v) { return v[0] + @2#; }
)",
     .source = "long piece_$(int x) { @!return long((std::array<float, 2 + $>{8, 16} / 2)[x / 2]); }\n",
     .elsewhere = "-std::array<char, 2 + $>{char(x)} + long((std::array<float, 2 + $>{4, 8} / 4)[1])",
     .home = Home::library},
    {.name = "operators that only the library calls",
     .header = R"(
struct Card_$ { int rank, suit; };
inline bool operator<(Card_$ l, Card_$ r) { return @0[l.rank < r.rank|l.rank > r.rank|l.suit < r.suit]; }
inline bool operator==(Card_$ card, int n) { return card.@1[rank|suit] == n; }
@2[|inline void swap(Card_$& l, Card_$&) { l.rank += 40; }]
template <> struct std::hash<Card_$> { std::size_t operator()(Card_$ card) const { return card.rank + @3#; } };
)",
     .source = R"(
long piece_$(int x) {
  @!Card_$ hand[] = {{2, 9}, {7, 1}, {5, 3}};
  std::@4[sort|make_heap](hand, hand + 3);
  return hand[0].rank * 10 + hand[1].rank + x;
}
)",
     .elsewhere = R"([x] {
  Card_$ hand[] = {{1, 3}, {3, 1}};
  std::iter_swap(hand, hand + 1);
  return (std::find(hand, hand + 2, x) - hand) * 100 + std::hash<Card_$>()(std::max(hand[0], hand[1]));
}())",
     .home = Home::library},
    {.name = "operators new and arrow",
     .header = R"(
inline long asked_$ = 0;
struct Pooled_$ {
  long value = 5;
  @0[|static void* operator new(decltype(sizeof 0) size) { asked_$ = size + 300; return ::operator new(size); }]
};
struct Link_$ {
  Pooled_$ near, far{@1#};
  const Pooled_$* operator->() const { return &@2[near|far]; }
  long operator()(int x) const { return x + @3#; }
};
)",
     .source = "long piece_$(int x) { @!asked_$ = x; delete new Pooled_$; return asked_$; }\n",
     .elsewhere = "Link_$()->value + Link_$()(x)"},
    {.name = "user-defined literals",
     .header = R"(
constexpr long stir_$(const char* s) { return *s ? (*s + stir_$(s + 1) * @0[3|5|7]) % 1000 : @1#; }
@2[consteval|constexpr|inline] long operator""_tag$(const char* s, decltype(sizeof 0)) { return stir_$(s); }
constexpr long operator""_km$(unsigned long long n) { return n * @3#; }
template <char... Digits> long operator""_sum$() { return ((Digits - '0') + ... + @4#); }
)",
     .source = "long piece_$(int x) { @!return \"run\"_tag$ + 2_km$ * x; }\n",
     .elsewhere = "\"hop\"_tag$ + 123_sum$ + 1_km$"},
    {.name = "concepts that choose an overload",
     .header = R"(
template <class T> concept Small_$ = sizeof(T) <= @0[1|4|8];
template <class T> concept Tiny_$ = Small_$<T> && sizeof(T) <= @1[1|2|4];
long sort_$(auto) { return 1; }
long sort_$(Small_$ auto) { return 20 + @2#; }
@3[|long sort_$(Tiny_$ auto) { return 300; }]
template <class T> struct Crate_$ {
  long fit() const { return 4; }
  long fit() const requires Small_$<T> { return @4#; }
};
)",
     .source = "long piece_$(int x) { @!return sort_$(x) + sort_$(char(x)) * 2; }\n",
     .elsewhere = "sort_$(long(x)) + sort_$(short(x)) + Crate_$<int>().fit()"},
    {.name = "macros in conditions of other files",
     .header = R"(
#define QUALITY_$ @0[0|1|2]
@1[|#define CHEATS_$]
#define ABOVE_$(n) (QUALITY_$ + DETAIL > (n))
#if ABOVE_$(1)
inline long shade_$() { return @2#; }
#else
inline long shade_$() { return -9; }
#endif
)",
     .source = R"(
#ifdef CHEATS_$
static long extra_$(int) { return 800; }
#endif
static long extra_$(long) { return 2; }
long piece_$(int x) { @!return extra_$(x) + shade_$(); }
)",
     .elsewhere = R"(x
#if QUALITY_$ == 1
  + 10
#elif defined(CHEATS_$) || ABOVE_$(2)
  + 20
#endif
)"},
    {.name = "macros that list, paste and stringize",
     .header = R"(
#define GOODS_$(X) X(wood, @0#) @1[|X(clay, 7)] X(iron, 2)
#define AS_NAME_$(name, price) name,
#define AS_SUM_$(name, price) + price * @2[1|2]
enum class Good_$ { GOODS_$(AS_NAME_$) count };
#define QUOTE_$(...) #__VA_ARGS__
#define SPELL_$(...) QUOTE_$(__VA_ARGS__)
#define TITLE_$ @3[a|a + b|(a)]
#define GLUE_$(a, b) a##b
#define PICK_$(which) GLUE_$(which, _$)
#define SIDE_$ @4[port|stern]
constexpr int port_$ = 1, stern_$ = @5#;
)",
     .source = "long piece_$(int x) { @!return x GOODS_$(AS_SUM_$) + sizeof SPELL_$(TITLE_$) * 100; }\n",
     .elsewhere =
         "int(Good_$::count) + PICK_$(SIDE_$) + SPELL_$(stern_$ TITLE_$)[x] + sizeof SPELL_$(SIDE_$)"},
    {.name = "macros that take over a name",
     .header = R"(
inline long speed_$(int x) { return x + @0#; }
@1[|#define speed_$(x) 250]
#define STEP_$ @2#
#pragma push_macro("STEP_$")
#undef STEP_$
#define STEP_$ @3#
inline long stride_$() { return STEP_$; }
@4[#pragma pop_macro("STEP_$")|]
)",
     .source = "long piece_$(int x) { @!return speed_$(x) + stride_$(); }\n",
     .elsewhere = "STEP_$ + speed_$(x)"},
    {.name = "pragma pack with a macro, and alignment",
     .header = R"(
#define PACK_$ @0[1|2|4|8]
#pragma pack(push, PACK_$)
struct Wire_$ { char kind = 1; long stamp = 77; short tail = 3; };
#pragma pack(pop)
constexpr int align_$ = @2[8|16|32];
struct alignas(align_$) Cell_$ { char used = 1; int count = @1#; };
struct @3[|__attribute__((packed))] Note_$ { char kind = 2; int size = 9; };
extern Wire_$ wire_$;
)",
     .source = R"(
Wire_$ wire_$;
long piece_$(int x) { @!return wire_$.tail + sizeof(Cell_$) * x + Cell_$().count + Note_$().size; }
)",
     .elsewhere = "wire_$.stamp + __builtin_offsetof(Wire_$, tail) + sizeof(Note_$)"},
    {.name = "exceptions from templates and auto functions",
     .header = R"(
struct Tidy_$ { long& sum; ~Tidy_$() { sum += 3; } };
inline void idle_$() {}
template <class T> void vet_$(T n) { @0[|if (n > 2) throw 10;] }
inline auto guess_$(int n) { @1[|if (n > 2) throw 20;] return n; }
struct Gate_$ { Gate_$(int n) { @2[|if (n < 2) throw 30;] } };
inline void pass_$(int x, long& sum) { vet_$(x); Tidy_$ tidy{sum}; idle_$(); }
)",
     .source = R"(
static void walk_$(int x, long& sum) { sum += guess_$(x); Gate_$ gate(x); Tidy_$ tidy{sum}; idle_$(); }
long piece_$(int x) {
  @!long sum = @3#;
  try { walk_$(x, sum); } catch (int code) { sum += code * 10; }
  return sum;
}
)",
     .elsewhere =
         "[x] { long sum = 0; try { pass_$(x, sum); } catch (int code) { sum += code; } return sum; }()"},
    {.name = "exceptions from static functions and lambdas", .source = R"(
struct Undo_$ { long& sum; ~Undo_$() { sum += @0#; } };
static void leaf_$(int n) { @1[|if (n > 2) throw 1;] }
static void branch_$(int n) { leaf_$(n); }
static constexpr int twig_$(int n) { @2[|if (n < 2) throw 2;] return n; }
long piece_$(int x) {
  @!long sum = 0;
  auto bud = [](int n) { @3[|if (n == 3) throw 3;] return n; };
  try { Undo_$ undo{sum}; branch_$(x); sum += twig_$(x); sum += bud(x); } catch (int code) { sum += code * 100; }
  return sum;
}
)"},
    {.name = "an include that comes and goes", .source = R"(
@0[|#include "optional.hpp"]
long piece_$(int x) {
  @!long sum = tuned(x) + @1#;
#ifdef HAS_OPTIONAL
  sum += 300;
#endif
  return sum;
}
)"},
    {.name = "using-directives and inline namespaces",
     .header = R"(
namespace kit_$ {
@0[inline|] namespace first { inline long make_$(int) { return @1#; } }
inline long make_$(long) { return 500; }
}
namespace spare_$ { inline long mend_$(int) { return 60; } }
inline long mend_$(long) { return @2#; }
@3[|using namespace spare_$;|using spare_$::mend_$;]
)",
     .source = "long piece_$(int x) { @!return kit_$::make_$(x); }\n",
     .elsewhere = "mend_$(x)"},
};

}  // namespace

std::span<const Pattern> header_patterns() { return all; }

}  // namespace ara::differential
