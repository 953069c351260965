#pragma once

#include <map>

#include "runtime/schema/source.hpp"

namespace wayside {

/// `line_column` for many places, without counting from the start of the text for each.
class LineCounter {
 public:
  LineColumn at(const Source& source, std::uint32_t offset) {
    constexpr std::size_t stride = 1024;  // bytes
    const std::string_view text = source.text;
    std::vector<LineColumn>& marks = marks_.try_emplace(&source, 1).first->second;
    while (marks.size() <= offset / stride)
      marks.push_back(after(marks.back(), text.substr((marks.size() - 1) * stride, stride)));
    return after(marks[offset / stride], text.substr(offset / stride * stride, offset % stride));
  }

 private:
  static LineColumn after(const LineColumn& place, std::string_view text) {
    const Source part{{}, std::string(text), {}};
    const auto [line, column] = line_column({&part, static_cast<std::uint32_t>(text.size())});
    return {place.line + line - 1, line > 1 ? column : place.column + column - 1};
  }

  std::map<const Source*, std::vector<LineColumn>> marks_;  ///< At each stride.
};

}  // namespace wayside
