# Bundles the page with three.js, in the build folder, and gives page.cpp.
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake)
set(work ${CMAKE_CURRENT_BINARY_DIR})
set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(bundle "")
set(bundled "")

if(WAYSIDE_PREVIEW)
  find_program(NPM npm REQUIRED)
  set(packages ${PROJECT_SOURCE_DIR}/package.json ${PROJECT_SOURCE_DIR}/package-lock.json)
  add_custom_command(OUTPUT node_modules/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${packages} .
    COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --silent
    DEPENDS ${packages}
    VERBATIM)
  file(GLOB sources CONFIGURE_DEPENDS ${page}/*)
  set(bundle ${work}/bundle)
  set(bundled ${bundle}/main.js)
  add_custom_command(OUTPUT ${bundled}
    COMMAND ${CMAKE_COMMAND} -E rm -rf page
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${page} page
    COMMAND node_modules/.bin/esbuild page/main.ts page/style.css page/index.html --loader:.html=copy
      --bundle --minify --format=esm --legal-comments=eof --log-level=warning --outdir=${bundle}
    DEPENDS ${sources} ${work}/node_modules/.package-lock.json
    VERBATIM)
endif()

add_custom_command(OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${bundle} -DOUTPUT=page.cpp -P ${embed}
  DEPENDS ${bundled} ${embed}
  VERBATIM)
add_library(wayside_page STATIC ${work}/page.cpp)
target_include_directories(wayside_page PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(wayside_page PRIVATE wayside_options)
