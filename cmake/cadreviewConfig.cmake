# Defines the target cadreview::cadreview. This file is installed in PREFIX/lib/cmake/cadreview.

if(TARGET cadreview::cadreview)
  return()
endif()

# The real path, since this file may be reached through a link such as /lib.
get_filename_component(_cadreview_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_cadreview_prefix "${_cadreview_prefix}/../../.." ABSOLUTE)

add_library(cadreview::cadreview SHARED IMPORTED)
set_target_properties(cadreview::cadreview PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_cadreview_prefix}/include")
if(WIN32)
  set_target_properties(cadreview::cadreview PROPERTIES
    IMPORTED_LOCATION "${_cadreview_prefix}/bin/cadreview.dll"
    IMPORTED_IMPLIB "${_cadreview_prefix}/lib/cadreview.lib")
elseif(APPLE)
  set_target_properties(cadreview::cadreview PROPERTIES
    IMPORTED_LOCATION "${_cadreview_prefix}/lib/libcadreview.1.dylib"
    IMPORTED_SONAME "@rpath/libcadreview.1.dylib")
else()
  set_target_properties(cadreview::cadreview PROPERTIES
    IMPORTED_LOCATION "${_cadreview_prefix}/lib/libcadreview.so.1"
    IMPORTED_SONAME "libcadreview.so.1")
endif()

unset(_cadreview_prefix)
