# Finds what Wayside's libraries link against. The build and the installed package both read it;
# `wayside_need` is REQUIRED or QUIET, and `wayside_lacking` gets the names of those not found.
set(wayside_lacking "")
foreach(wayside_package IN ITEMS
    BZip2 "Eigen3 3.4" EXPAT "fmt 9" meshoptimizer PNG TBB "TIFF 4.5" TinyGLTF ZLIB)
  separate_arguments(wayside_package)
  find_package(${wayside_package} ${wayside_need})
  list(GET wayside_package 0 wayside_package)
  if(NOT ${wayside_package}_FOUND)
    list(APPEND wayside_lacking ${wayside_package})
  endif()
endforeach()

foreach(wayside_library IN ITEMS polyclipping stb)
  find_library(WAYSIDE_${wayside_library} ${wayside_library})
  if(NOT WAYSIDE_${wayside_library})
    list(APPEND wayside_lacking ${wayside_library})
  elseif(NOT TARGET wayside_found::${wayside_library})
    add_library(wayside_found::${wayside_library} UNKNOWN IMPORTED)
    set_target_properties(wayside_found::${wayside_library}
      PROPERTIES IMPORTED_LOCATION ${WAYSIDE_${wayside_library}})
  endif()
endforeach()
