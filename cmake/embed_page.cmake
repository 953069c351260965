# Writes OUTPUT, a C++ file that holds the files in FOLDER, if there is one.
set(cases "")
if(FOLDER)
  file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
endif()
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} text)
  string(APPEND cases "  if (name == \"${name}\") return R\"wayside_page(${text})wayside_page\"sv;\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"cli/preview/page.hpp\"

using namespace std::literals;

std::string_view wayside::preview::page_file([[maybe_unused]] std::string_view name) {
${cases}  return {};
}
")
