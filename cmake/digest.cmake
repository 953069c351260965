# Writes OUTPUT, a C++ file with a hash of the code under ROOT.
file(GLOB_RECURSE names ${ROOT}/runtime/*pp ${ROOT}/compiler/lower/*pp ${ROOT}/stdlib/kinds/*)
set(hashes "")
foreach(name IN LISTS names)
  file(MD5 ${name} hash)
  string(APPEND hashes ${hash})
endforeach()
string(MD5 digest "${hashes}")
file(WRITE ${OUTPUT} "#include \"runtime/bind/version.hpp\"

std::string_view wayside::source_digest() { return \"${digest}\"; }
")
