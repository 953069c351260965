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
      marks.push_back(place_after(text.substr((marks.size() - 1) * stride, stride), marks.back()));
    return place_after(text.substr(offset / stride * stride, offset % stride),
                       marks[offset / stride]);
  }

 private:
  std::map<const Source*, std::vector<LineColumn>> marks_;  ///< At each stride.
};

}  // namespace wayside
