#pragma once

// PEGTL rules that build the tree, track where line ends matter, and recover from mistakes.

#include <algorithm>
#include <array>
#include <tao/pegtl.hpp>
#include <utility>

#include "compiler/syntax/reader.hpp"

namespace wayside::grammar {

namespace peg = tao::pegtl;

using Cursor = peg::memory_input<peg::tracking_mode::lazy, peg::eol::lf_crlf, const char*>;

template <class... Rules>
bool attempt(Cursor& in, Reader& reader) {
  return peg::seq<Rules..., peg::success>::template match<
      peg::apply_mode::action, peg::rewind_mode::required, peg::nothing, peg::normal>(in, reader);
}

/// The base of a rule that is written as `static bool read(Cursor&, Reader&)`.
template <class Rule>
struct Custom {
  using rule_t = Rule;
  using subs_t = peg::empty_list;

  template <peg::apply_mode, peg::rewind_mode, template <class...> class, template <class...> class>
  static bool match(Cursor& in, Reader& reader) {
    return Rule::read(in, reader);
  }
};

/// Makes a node of what the rules match, with the `adopted` nodes before it as its first children.
template <Tag tag, std::size_t adopted, class... Rules>
struct Adopt : Custom<Adopt<tag, adopted, Rules...>> {
  static bool read(Cursor& in, Reader& reader) {
    const std::size_t mark = reader.stack.size();
    const char* begin = in.current();
    if (!attempt<Rules...>(in, reader)) {
      reader.stack.resize(mark);
      return false;
    }
    reader.reduce(tag, mark - adopted, begin, in.current());
    return true;
  }
};

template <Tag tag, class... Rules>
using Make = Adopt<tag, 0, Rules...>;

template <Tag tag, class... Rules>
using Extend = Adopt<tag, 1, Rules...>;

template <class... Rules>
using Maybe = peg::sor<peg::seq<Rules...>, Make<Tag::missing>>;

template <std::size_t size>
struct Phrase {
  // NOLINTNEXTLINE(*-avoid-c-arrays, *-explicit-*): made from a string literal
  constexpr Phrase(const char (&literal)[size]) { std::copy_n(literal, size, letters.begin()); }
  std::array<char, size> letters{};
};

/// Gives up on the current item unless the rule matches.
template <class Rule, Phrase what>
struct Expect : Custom<Expect<Rule, what>> {
  static bool read(Cursor& in, Reader& reader) {
    if (!attempt<Rule>(in, reader)) throw reader.expected(what.letters.data(), in.current());
    return true;
  }
};

/// Reports a mistake, and goes on.
template <Phrase what>
struct Lacks : Custom<Lacks<what>> {
  static bool read(Cursor& in, Reader& reader) {
    reader.report(reader.expected(what.letters.data(), in.current()));
    return true;
  }
};

/// If the rules give up, reports why and leaves a `broken` node for the rest of the item.
template <class... Rules>
struct Recover : Custom<Recover<Rules...>> {
  static bool read(Cursor& in, Reader& reader) {
    const std::size_t mark = reader.stack.size();
    const Reader::Mode mode = reader.mode;
    const char* begin = in.current();
    try {
      return attempt<Rules...>(in, reader);
    } catch (const Error& error) {
      reader.report(error);
      reader.mode = mode;
      reader.stack.resize(mark);
      in.iterator() = reader.end_of_item(begin, error.diagnostic.location);
      reader.reduce(Tag::broken, mark, begin, in.current());
      return true;
    }
  }
};

/// Every recursion of the grammar passes through this, which keeps the stack safe.
template <class Rule>
struct Deeper : Custom<Deeper<Rule>> {
  static bool read(Cursor& in, Reader& reader) {
    if (++reader.mode.depth > nesting_limit) throw reader.too_deep(in.current());
    const bool matched = attempt<Rule>(in, reader);
    --reader.mode.depth;
    return matched;
  }
};

template <bool lines_matter, class... Rules>
struct WithLines : Custom<WithLines<lines_matter, Rules...>> {
  static bool read(Cursor& in, Reader& reader) {
    const bool before = std::exchange(reader.mode.lines_matter, lines_matter);
    const bool matched = attempt<Rules...>(in, reader);
    reader.mode.lines_matter = before;
    return matched;
  }
};

struct LinesAreFree : Custom<LinesAreFree> {
  static bool read(Cursor& /*in*/, Reader& reader) { return !reader.mode.lines_matter; }
};

struct Comment : Custom<Comment> {
  static bool read(Cursor& in, Reader& reader) {
    const char* begin = in.current();
    if (!attempt<peg::two<'/'>, peg::star<peg::not_one<'\r', '\n'>>>(in, reader)) return false;
    reader.keep_comment(begin, in.current());
    return true;
  }
};

}  // namespace wayside::grammar
