#include "compiler/syntax/combinators.hpp"

namespace wayside {
namespace grammar {
namespace {

using peg::at, peg::digit, peg::not_at, peg::one, peg::opt, peg::plus, peg::seq, peg::sor,
    peg::star;

// Space. `Gap` crosses line ends only where they mean nothing; `AnyGap` always does.
struct Blank : sor<one<' ', '\t', '\r'>, peg::utf8::one<0xa0>, Comment> {};
struct Blanks : star<Blank> {};
struct AnyGap : star<sor<Blank, one<'\n'>>> {};
struct Gap : sor<seq<LinesAreFree, AnyGap>, Blanks> {};

// Words. Letters of any script may stand in a name, but not punctuation or symbols.
struct Letter : sor<peg::identifier_first, peg::utf8::ranges<0xc0, 0x1fff, 0x3040, 0xd7ff>> {};
struct WordPart : sor<Letter, digit> {};

template <Phrase word>
struct Word : Custom<Word<word>> {
  static bool read(Cursor& in, Reader& reader) {
    constexpr std::string_view letters = word.letters.data();
    if (in.empty() || in.peek_char() != letters[0] ||
        !std::string_view(in.current(), in.end()).starts_with(letters))
      return false;
    auto marker = in.mark<peg::rewind_mode::required>();
    in.bump(letters.size());
    return marker(attempt<not_at<WordPart>>(in, reader));
  }
};

struct Literal : sor<Word<"true">, Word<"false">, Word<"none">> {};
struct Reserved : sor<Literal, Word<"if">, Word<"then">, Word<"else">, Word<"for">, Word<"in">,
                      Word<"and">, Word<"or">, Word<"not">> {};
struct PlainName : seq<not_at<Reserved>, Letter, star<WordPart>> {};
struct Name : Make<Tag::name, PlainName> {};
struct Assign : seq<one<'='>, not_at<one<'='>>> {};

struct Fraction : seq<one<'.'>, plus<digit>> {};
struct Number
    : Make<Tag::number, sor<seq<plus<digit>, opt<Fraction>>, Fraction>,
           opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>, opt<sor<one<'%'>, plus<Letter>>>> {
};
struct Colour : Make<Tag::colour, one<'#'>, plus<WordPart>> {};
struct String
    : Make<Tag::string, one<'"'>,
           star<sor<seq<one<'\\'>, peg::utf8::not_one<'\n'>>, peg::utf8::not_one<'"', '\n', 0>>>,
           Expect<one<'"'>, "a closing `\"`">> {};

// Expressions, tightest first.
struct Expression;
struct Body;

struct RuleHeader : seq<PlainName, Blanks, PlainName, Blanks, one<'{', ':'>> {};
struct NextItem : sor<seq<PlainName, Blanks, Assign>, RuleHeader,
                      seq<sor<Word<"let">, Word<"param">, Word<"fn">>, Blanks, PlainName>> {};

template <class Rule>
struct Operand : seq<AnyGap, Expect<seq<not_at<NextItem>, Rule>, "a value">> {};
struct Value : Operand<Expression> {};

template <class Item>
struct InParentheses
    : seq<one<'('>,
          WithLines<false, AnyGap,
                    opt<Item, AnyGap, star<one<','>, AnyGap, Item, AnyGap>, opt<one<','>, AnyGap>>>,
          Expect<one<')'>, "`,` or `)`">> {};

struct Group
    : Make<Tag::group, one<'('>, WithLines<false, Value, AnyGap>, Expect<one<')'>, "`)`">> {};

struct ForClause : Make<Tag::for_clause, Word<"for">, AnyGap, Expect<Name, "a name">, AnyGap,
                        Expect<Word<"in">, "`in`">, Value> {};
struct IfClause : Make<Tag::if_clause, Word<"if">, Value> {};
struct Comprehension
    : Make<Tag::comprehension, one<'['>, AnyGap,
           WithLines<false, ForClause, AnyGap, star<sor<ForClause, IfClause>, AnyGap>>,
           Expect<one<':'>, "`for`, `if` or `:`">, WithLines<true, Value>, AnyGap,
           Expect<one<']'>, "`]`">> {};

struct Separator : seq<Blanks, one<',', '\n'>, AnyGap, opt<one<','>, AnyGap>> {};
struct ListItem : seq<not_at<NextItem>, Expression> {};
struct List : Make<Tag::list, one<'['>, AnyGap,
                   WithLines<true, opt<ListItem, star<Separator, ListItem>, opt<Separator>>>,
                   AnyGap, Expect<one<']'>, "`,` or `]`">> {};

struct Primary
    : sor<Number, String, Colour, Group, Comprehension, List, Make<Tag::keyword, Literal>, Name> {};

struct Argument : sor<Make<Tag::named, Name, AnyGap, one<':'>, Value>, Expression> {};
struct Member : Extend<Tag::member, one<'.'>, not_at<one<'.'>>, Expect<Name, "a name">> {};
struct Suffix
    : sor<Member, Extend<Tag::call, Gap, InParentheses<Argument>>,
          Extend<Tag::index, one<'['>, WithLines<false, Value, AnyGap>, Expect<one<']'>, "`]`">>,
          Extend<Tag::nested_rule, Gap, Body>> {};
struct Postfix : seq<Primary, star<Suffix>> {};

template <class Symbol, class Rule>
struct Prefix : Make<Tag::unary, Make<Tag::symbol, Symbol>, Operand<Deeper<Rule>>> {};

/// `Before` says whether the symbol may start a new line.
template <class Before, class Symbol, class Tighter>
struct Chain
    : seq<Tighter, star<Extend<Tag::binary, Before, Make<Tag::symbol, Symbol>, Operand<Tighter>>>> {
};

struct Signed : sor<Prefix<one<'-'>, Signed>, Postfix> {};
struct Product : Chain<Gap, one<'*', '/'>, Signed> {};
struct Sum : Chain<Gap, one<'+', '-'>, Product> {};
struct Pipe : Chain<AnyGap, peg::string<'|', '>'>, Sum> {};
struct Interval : Chain<Gap, peg::two<'.'>, Pipe> {};
struct Comparator : sor<seq<one<'<', '>', '=', '!'>, one<'='>>, one<'<', '>'>> {};
struct Comparison : Chain<Gap, Comparator, Interval> {};
struct Negation : sor<Prefix<Word<"not">, Negation>, Comparison> {};
struct Conjunction : Chain<AnyGap, Word<"and">, Negation> {};
struct Disjunction : Chain<AnyGap, Word<"or">, Conjunction> {};
struct Choice : Make<Tag::choice, Word<"if">, Value, AnyGap, Expect<Word<"then">, "`then`">, Value,
                     AnyGap, Expect<Word<"else">, "`else`">, Value> {};
struct Expression : Deeper<sor<Choice, Disjunction>> {};

// Items. A value that cannot be read still leaves its name declared.
struct EndOfItem
    : seq<Blanks, Expect<at<sor<one<'\n', '}'>, peg::eof, seq<one<','>, not_at<digit>>>>,
                         "the end of the item">> {};
struct Definition : Recover<Blanks, Expect<Assign, "`=`">, Value, EndOfItem> {};

struct TypeName : sor<seq<one<'['>, Blanks, Deeper<TypeName>, Blanks, one<']'>>,
                      peg::list<PlainName, seq<Blanks, one<'|'>, Blanks>>> {};
struct Annotation
    : seq<Blanks, one<':'>, AnyGap, Expect<Make<Tag::type, TypeName, opt<one<'?'>>>, "a type">> {};
struct Param : Make<Tag::param, Word<"param">, Blanks, Name, Maybe<Annotation>,
                    Recover<Blanks, Expect<Assign, "`=` and a default">, Value,
                            sor<at<Blanks, Word<"in">>, EndOfItem>>,
                    Maybe<Blanks, Word<"in">, Recover<Value, EndOfItem>>> {};
struct Let : Make<Tag::let, Word<"let">, Blanks, Name, Definition> {};
struct Parameter : Make<Tag::named, Name, Maybe<AnyGap, Assign, Value>> {};
struct Function : Make<Tag::function, Word<"fn">, Blanks, Name, Blanks,
                       Expect<Make<Tag::parameters, InParentheses<Parameter>>, "`(`">, Definition> {
};
struct Property : Make<Tag::property, Name, Definition> {};
struct Import : Make<Tag::import, Word<"import">, Blanks, Expect<String, "a name in quotes">,
                     Maybe<Blanks, Word<"as">, Blanks, Expect<Name, "a name">>, EndOfItem> {};

template <class Item, class End>
struct Items : seq<AnyGap, star<not_at<End>, Recover<Item>, AnyGap, opt<one<','>, AnyGap>>> {};

struct RuleItem : Expect<sor<Param, Let, Function, Property>, "an item such as `name = value`"> {};
struct EndOfBody : sor<one<'}'>, peg::eof, seq<not_at<Word<"param">>, RuleHeader>> {};
struct Body : Make<Tag::body, one<'{'>, WithLines<true, Items<RuleItem, EndOfBody>>,
                   sor<one<'}'>, Lacks<"`}`">>> {};

struct Rule
    : Make<Tag::rule, Name, Blanks, Name,
           Maybe<Blanks, one<':'>, AnyGap, Expect<Name, "the name of a rule">, star<Member>>,
           AnyGap, Expect<Body, "`{`">> {};
struct FileItem : Expect<sor<Import, Let, Function, Rule>,
                         "an item such as `road Name { }`, `let`, `fn` or `import`"> {};
struct File : Make<Tag::file, Items<FileItem, peg::eof>> {};

struct Setting
    : Recover<
          Make<Tag::named, AnyGap, Expect<seq<Name, plus<Member>>, "`Rule.property`">, Blanks,
               Expect<Assign, "`=`">, Value, AnyGap, Expect<peg::eof, "the end of the value">>> {};

template <class Root>
Tree parse(const Source& source, Diagnostics& diagnostics) {
  Reader reader(source, diagnostics);
  Cursor in(source.text.data(), source.text.size(), "");
  attempt<Root>(in, reader);
  return reader.finish();
}

}  // namespace
}  // namespace grammar

Tree parse_file(const Source& source, Diagnostics& diagnostics) {
  const std::size_t earlier = diagnostics.size();
  Tree tree = grammar::parse<grammar::File>(source, diagnostics);
  if (diagnostics.size() > earlier && source.text.find('\n') == std::string::npos &&
      source.text.find('\r') != std::string::npos) {
    diagnostics.resize(earlier);
    diagnostics.push_back(
        {{&source}, "this file's lines end in CR alone", "save it with LF or CRLF"});
  }
  return tree;
}

Tree parse_setting(const Source& source, Diagnostics& diagnostics) {
  return grammar::parse<grammar::Setting>(source, diagnostics);
}

}  // namespace wayside
