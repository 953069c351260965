#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/operators/families.hpp"

namespace wayside {
namespace {

double divisor(double number) {
  if (number == 0) throw Error("this divides by zero");
  return number;
}

Value within(Value value, int depth, const Constraint& constraint, const Range* bounds) {
  if (value.is_none()) return value;
  if (depth > 0) {
    for (const Value item : value.as<List>()) within(item, depth - 1, constraint, bounds);
    return value;
  }
  const double number = value.number();
  const auto shown = [&](double own) {
    return constraint.in_percent ? show(own * 100, {}) + '%' : show(own, constraint.type.dimension);
  };
  const auto refuse = [&](std::string_view need) {
    throw Error(
        fmt::format("`{}` must be {}, but is {}", constraint.property, need, shown(number)));
  };
  if (!std::isfinite(number)) refuse("a finite number");
  if (constraint.whole && number != std::round(number)) refuse("a whole number");
  if (bounds != nullptr && (number < bounds->low || number > bounds->high))
    refuse(fmt::format("in {} .. {}", shown(bounds->low), shown(bounds->high)));
  return value;
}

void define_arithmetic(Operators& all) {
  define(all, "+(a: <number>, b: <number>) -> <number>", "",
         [](double a, double b) { return a + b; });
  define(all, "-(a: <number>, b: <number>) -> <number>", "",
         [](double a, double b) { return a - b; });
  define(all, "-(a: <number>) -> <number>", "", [](double a) { return 0 - a; });
  // The compiler works out the units of these three.
  define(all, "*(a: number, b: number) -> number", "", [](double a, double b) { return a * b; });
  define(all, "/(a: number, b: number) -> number", "",
         [](double a, double b) { return a / divisor(b); });
  define(all, "sqrt(x: number) -> number", "The square root; that of an area is a length.",
         [](double x) {
           if (x < 0) throw Error("this takes the square root of a negative number");
           return std::sqrt(x);
         });
  define(all, "..(low: <number>, high: <number>) -> <range>", "", [](double low, double high) {
    return Range{low, high};
  });
  define(all, ".low(range: <range>) -> <number>", "Where a range starts.",
         [](const Range& range) { return range.low; });
  define(all, ".high(range: <range>) -> <number>", "Where a range ends.",
         [](const Range& range) { return range.high; });
}

void define_comparisons(Operators& all) {
  define(all, "<(a: <number>, b: <number>) -> truth", "", [](double a, double b) { return a < b; });
  define(all, "<=(a: <number>, b: <number>) -> truth", "",
         [](double a, double b) { return a <= b; });
  define(all, ">(a: <number>, b: <number>) -> truth", "", [](double a, double b) { return a > b; });
  define(all, ">=(a: <number>, b: <number>) -> truth", "",
         [](double a, double b) { return a >= b; });
  define(all, "==(a: <number>, b: <number>) -> truth", "",
         [](double a, double b) { return a == b; });
  define(all, "==(a: text, b: text) -> truth", "",
         [](const Text& a, const Text& b) { return a.text == b.text; });
  for (const char* signature :
       {"==(a: truth, b: truth) -> truth", "==(a: colour, b: colour) -> truth",
        "==(a: rule, b: rule) -> truth"}) {
    define(all, signature, "", [](Value a, Value b) { return a == b; });
  }
  define(all, "not(a: truth) -> truth", "", [](bool a) { return !a; });
}

void define_functions(Operators& all) {
  define(all, "min(a: <number>, b: <number>) -> <number>", "The lesser of two numbers.",
         [](double a, double b) { return std::min(a, b); });
  define(all, "max(a: <number>, b: <number>) -> <number>", "The greater of two numbers.",
         [](double a, double b) { return std::max(a, b); });
  define(all, "clamp(x: <number>, low: <number>, high: <number>) -> <number>",
         "`x`, held between two bounds.",
         [](double x, double low, double high) { return std::min(std::max(x, low), high); });
  define(all, "abs(x: <number>) -> <number>", "`x` without its sign.",
         [](double x) { return std::abs(x); });
  define(all, "mod(x: <number>, by: <number>) -> <number>", "The remainder, with the sign of `by`.",
         [](double x, double by) { return x - by * std::floor(x / divisor(by)); });
  define(all, "mix(a: <number>, b: <number>, t: number) -> <number>", "`a` at `t` = 0, `b` at 1.",
         [](double a, double b, double t) { return a + (b - a) * t; });
  define(all, "smoothstep(from: <number>, to: <number>, x: <number>) -> number",
         "Eases from 0 to 1 as `x` goes from `from` to `to`.",
         [](double from, double to, double x) {
           const double t = std::clamp((x - from) / divisor(to - from), 0.0, 1.0);
           return t * t * (3 - 2 * t);
         });
  define(all, "floor(x: number) -> number", "Rounds down.", [](double x) { return std::floor(x); });
  define(all, "ceil(x: number) -> number", "Rounds up.", [](double x) { return std::ceil(x); });
  define(all, "round(x: number) -> number", "Rounds to the nearest whole number.",
         [](double x) { return std::round(x); });
  define(all, "pow(x: number, power: number) -> number", "`x` to a power.",
         [](double x, double power) { return std::pow(x, power); });
  define(all, "exp(x: number) -> number", "e to the power `x`.",
         [](double x) { return std::exp(x); });
  define(all, "sin(x: angle) -> number", "The sine.", [](double x) { return std::sin(x); });
  define(all, "cos(x: angle) -> number", "The cosine.", [](double x) { return std::cos(x); });
  define(all, "tan(x: angle) -> number", "The tangent.", [](double x) { return std::tan(x); });
  define(all, "atan(y: <number>, x: <number>) -> angle", "The direction of (`x`, `y`).",
         [](double y, double x) { return std::atan2(y, x); });
}

void define_checks(Operators& all) {
  define(all, "<as>(value: <any>) -> <any>", "", [](Value value) { return value; });
  define(all, "<is none>(value: <any>) -> truth", "", [](Value value) { return value.is_none(); });
  define(all, "<present>(value: <any>) -> <any>", "", [](Value value) {
    if (value.is_none()) throw Error("this is `none`, but a value is needed");
    return value;
  });
  define(all, "<within>(value: <any>, constraint: <any>, bounds: <range>?) -> <any>", "",
         [](Value value, const Constraint& constraint, const Range* bounds) {
           return within(value, constraint.type.depth, constraint, bounds);
         });
}

}  // namespace

void define_number_operators(Operators& operators) {
  define_arithmetic(operators);
  define_comparisons(operators);
  define_functions(operators);
  define_checks(operators);
}

}  // namespace wayside
