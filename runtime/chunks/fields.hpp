#pragma once

#include <boost/preprocessor/arithmetic/sub.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>

namespace wayside {

// A struct has as many fields as the longest list of `{}` that initialises it.
#define WAYSIDE_BRACES(z, n, unused) \
  {}
#define WAYSIDE_VISIT(z, count)                                                     \
  if constexpr (requires { Struct{BOOST_PP_ENUM_##z(count, WAYSIDE_BRACES, )}; }) { \
    const auto& [BOOST_PP_ENUM_PARAMS_Z(z, count, field)] = object;                 \
    visit(BOOST_PP_ENUM_PARAMS_Z(z, count, field));                                 \
  } else
#define WAYSIDE_VISIT_MOST_FIRST(z, n, most) WAYSIDE_VISIT(z, BOOST_PP_SUB(most, n))

/// Calls `visit` with all fields of a plain struct, so that no list of them can fall out of date.
/// Boost.PFR does the same, but is newer than Debian 12's Boost.
template <class Struct, class Visit>
void visit_fields(const Struct& object, const Visit& visit) {
  BOOST_PP_REPEAT_FROM_TO(0, 40, WAYSIDE_VISIT_MOST_FIRST, 40) {
    static_assert(sizeof(Struct) == 0, "it needs 1 to 40 fields, each with a default");
  }
}

#undef WAYSIDE_BRACES
#undef WAYSIDE_VISIT
#undef WAYSIDE_VISIT_MOST_FIRST

}  // namespace wayside
