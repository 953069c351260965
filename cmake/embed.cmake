# Writes OUTPUT, a C++ file that holds the .way files of stdlib/ and rules/ under ROOT.
file(GLOB_RECURSE names RELATIVE ${ROOT} ${ROOT}/stdlib/*.way ${ROOT}/rules/*.way)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${ROOT}/${name} text)
  string(APPEND entries "    {\"${name}\", R\"way(${text})way\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"compiler/lower/shipped.hpp\"

std::span<const wayside::ShippedFile> wayside::shipped_files() {
  static constexpr ShippedFile files[] = {
${entries}  };
  return files;
}
")
