# Runs after each build of the world NAME. Makes its stamp depend on the world and on all that was read.
#
# CMake rewrites a depfile for Make or Ninja, and loses the escapes of `#`, `$` and `:`. So a file
# with any such character in its path is named through a link.
cmake_minimum_required(VERSION 3.25)

set(own CMakeFiles/${NAME}.world)
file(READ ${own}/read.d rest)
set(rule "${own}/stamp:")
set(goes_on TRUE)
while(goes_on)
  string(REGEX MATCH "^ *([^\n]*)\n(.*)" line "${rest}")
  set(rest "${CMAKE_MATCH_2}")
  set(line "${CMAKE_MATCH_1}")
  string(REGEX REPLACE ":? \\\\$" "" path "${line}")
  string(COMPARE NOTEQUAL "${path}" "${line}" goes_on)
  string(REPLACE "\\" "" path "${path}")
  string(REPLACE "$$" "$" path "${path}")
  if(path MATCHES "[^-A-Za-z0-9_./ ]")
    cmake_path(ABSOLUTE_PATH path)
    string(MD5 link "${path}")
    file(CREATE_LINK "${path}" ${own}/${link} SYMBOLIC)
    set(path ${own}/${link})
  endif()
  string(REPLACE " " "\\ " path "${path}")
  string(APPEND rule " \\\n  ${path}")
endwhile()
file(WRITE ${own}/stamp.d "${rule}\n")
file(TOUCH ${own}/stamp)
