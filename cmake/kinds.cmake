# Turns the declarations in stdlib/kinds/ into C++, so that each kind, property and context is
# written once. stdlib/kinds/contexts.txt describes the `// given:` comments.
#
#   cmake -DKINDS=stdlib/kinds -DOUTPUT=folder -P cmake/kinds.cmake
#
# fills in each template of cmake/kinds/ and writes it under OUTPUT, unless it is the same as before.
cmake_minimum_required(VERSION 3.25)

# A file's lines as a list. CMake's lists give `;`, `[` and `]` meanings, so those are spelt out.
function(read_lines file result)
  file(READ ${file} text)
  string(REPLACE ";" "<semicolon>" text "${text}")
  string(REPLACE "[" "<open>" text "${text}")
  string(REPLACE "]" "<close>" text "${text}")
  string(REGEX MATCHALL "[^\r\n]+" lines "${text}")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

function(quote text result)
  string(REPLACE "<semicolon>" ";" text "${text}")
  string(REPLACE "<open>" "[" text "${text}")
  string(REPLACE "<close>" "]" text "${text}")
  set(${result} "R\"way(${text})way\"" PARENT_SCOPE)
endfunction()

# road_sign -> RoadSignRule
function(handle_of kind result)
  string(REPLACE "_" ";" words ${kind})
  set(name "")
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 first)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${first} first)
    string(APPEND name ${first}${rest})
  endforeach()
  set(${result} ${name}Rule PARENT_SCOPE)
endfunction()

# The C++ type for a type of the language. The compiler checks that the names exist.
function(cpp_type type result)
  if(type MATCHES "^(.*)\\?$")
    cpp_type("${CMAKE_MATCH_1}" inner)
    if(inner MATCHES "^(Text|Curve|Path|Shape)$")
      set(cpp "const ${inner}*")
    else()
      set(cpp "std::optional<${inner}>")
    endif()
  elseif(type MATCHES "^<open>(.*)<close>$")
    cpp_type("${CMAKE_MATCH_1}" inner)
    set(cpp "ListOf<${inner}>")
  elseif(type MATCHES "\\|")
    string(REGEX MATCHALL "[a-z0-9_]+" kinds "${type}")
    set(handles "")
    foreach(kind IN LISTS kinds)
      handle_of(${kind} handle)
      list(APPEND handles ${handle})
    endforeach()
    list(JOIN handles ", " handles)
    set(cpp "OneOf<${handles}>")
  elseif(type MATCHES "^(number|length|area|frequency|angle)$")
    set(cpp double)
  elseif(type MATCHES "^(length_|angle_)?range$")
    set(cpp Range)
  elseif(DEFINED cpp_for_${type})
    set(cpp ${cpp_for_${type}})
  else()
    handle_of(${type} cpp)
  endif()
  set(${result} "${cpp}" PARENT_SCOPE)
endfunction()
set(cpp_for_whole int)
set(cpp_for_truth bool)
set(cpp_for_text Text)
set(cpp_for_colour Colour)
set(cpp_for_curve Curve)
set(cpp_for_path Path)
set(cpp_for_part Shape)

# Adds a row to `supplies` if the line ends in a `// given:` comment.
function(note_given line kind property)
  if(NOT line MATCHES "// given: (.*)$")
    return()
  endif()
  string(REGEX MATCHALL "[^ ]+" words "${CMAKE_MATCH_1}")
  set(inputs "")
  foreach(word IN LISTS words)
    if(NOT DEFINED inputs_in_${word})
      message(FATAL_ERROR "contexts.txt declares no `${word}`:\n${line}")
    endif()
    list(APPEND inputs ${inputs_in_${word}})
  endforeach()
  list(JOIN inputs ", " inputs)
  set(supplies "${supplies}    {Kind::${kind}, \"${property}\", {${inputs}}},\n" PARENT_SCOPE)
endfunction()

read_lines(${KINDS}/contexts.txt lines)
foreach(line IN LISTS lines)
  if(line MATCHES "^key ([a-z0-9_]+)$")
    set(key ${CMAKE_MATCH_1})
    set(inputs_in_${key} Input::${key})
    string(APPEND input_enumerators "  ${key},\n")
    string(APPEND input_declarations "    {\"<${key}>\", \"<key>\", \"\"},\n")
  elseif(line MATCHES "^context ([a-z0-9_]+) {$")
    set(context ${CMAKE_MATCH_1})
  elseif(line MATCHES "^  /// (.*)$")
    quote("${CMAKE_MATCH_1}" doc)
  elseif(line MATCHES "^  ([a-z0-9_]+): (.*)$")
    set(field ${CMAKE_MATCH_1})
    quote("${CMAKE_MATCH_2}" type)
    if(NOT DEFINED doc)
      message(FATAL_ERROR "`${context}.${field}` needs a line of documentation")
    endif()
    set(inputs_in_${context}.${field} Input::${context}_${field})
    list(APPEND inputs_in_${context} Input::${context}_${field})
    string(APPEND input_enumerators "  ${context}_${field},\n")
    string(APPEND input_declarations "    {\"${context}.${field}\", ${type}, ${doc}},\n")
    unset(doc)
  elseif(NOT line MATCHES "^(//|}$)")
    message(FATAL_ERROR "contexts.txt cannot have this line:\n${line}")
  endif()
endforeach()

# The reference lists the kinds in this order. Any other file follows these.
file(GLOB files ${KINDS}/worlds.way)
foreach(name roads towns flowers *)
  file(GLOB more ${KINDS}/${name}.way)
  list(APPEND files ${more})
endforeach()
list(REMOVE_DUPLICATES files)

# A property with such a name gets an accessor that ends in `_`.
set(cpp_keywords auto break case class default delete double export float int long new operator
  private public register return short signed static switch template this union void while)

foreach(file IN LISTS files)
  read_lines(${file} lines)
  foreach(line IN LISTS lines)
    if(line MATCHES "^kind ([a-z0-9_]+)( : ([a-z0-9_]+))? {")
      set(kind ${CMAKE_MATCH_1})
      set(base RuleHandle)
      if(CMAKE_MATCH_3)
        handle_of(${CMAKE_MATCH_3} base)
      endif()
      handle_of(${kind} handle)
      note_given("${line}" ${kind} "")
      string(APPEND kind_enumerators "  ${kind},\n")
      string(APPEND kind_names "    \"${kind}\",\n")
      string(APPEND handle_declarations "struct ${handle};\n")
      string(APPEND handles "
struct ${handle} : ${base} {
  static constexpr Kind rule_kind = Kind::${kind};

  ${handle}() = default;
  explicit ${handle}(const Rule& rule) : ${base}(rule, {rule_kind}) {}

 protected:
  ${handle}(const Rule& rule, KindSet kinds) : ${base}(rule, kinds) {}

 public:
")
    elseif(line MATCHES "^  param ([a-z0-9_]+): ([^=]+) =")
      set(property ${CMAKE_MATCH_1})
      cpp_type("${CMAKE_MATCH_2}" type)
      note_given("${line}" ${kind} ${property})
      set(accessor ${property})
      if(property IN_LIST cpp_keywords)
        string(APPEND accessor _)
      endif()
      string(APPEND handles "  Formula<${type}> ${accessor}() const "
        "{ return {rule_, &rule_->property(\"${property}\")}; }\n")
    elseif(line MATCHES "^ *(param|kind) ")
      message(FATAL_ERROR "${file}: expected `kind NAME {` or `  param NAME: TYPE =`:\n${line}")
    elseif(line STREQUAL "}")
      string(APPEND handles "};\n")
    endif()
  endforeach()
endforeach()

# Each header has an include folder of its own layer, as in layers.cmake.
set(templates ${CMAKE_CURRENT_LIST_DIR}/kinds)
configure_file(${templates}/declarations.hpp.in ${OUTPUT}/schema/runtime/schema/declarations.hpp @ONLY)
configure_file(${templates}/rules.hpp.in ${OUTPUT}/graph/runtime/graph/rules.hpp @ONLY)
