#include "runtime/schema/signature.hpp"

#include <utility>

namespace wayside {
namespace {

/// Removes and returns what stands before the separator, or all if there is none.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return std::exchange(text, {});
  return std::exchange(text, text.substr(at + separator.size())).substr(0, at);
}

}  // namespace

Signature parse_signature(std::string_view text) {
  Signature signature;
  signature.name = take_until(text, "(");
  for (std::string_view list = take_until(text, ") -> "); !list.empty();) {
    std::string_view parameter = take_until(list, ", ");
    const std::string_view name = take_until(parameter, ": ");
    const Type type = parse_type(take_until(parameter, " = ")).value();
    signature.parameters.push_back({name, type, parameter});
  }
  signature.result = parse_type(text).value();
  return signature;
}

}  // namespace wayside
