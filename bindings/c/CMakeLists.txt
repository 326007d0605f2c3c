# Gives the targets Topple::shared and Topple::static. In your own project:
#
#   add_subdirectory(topple/bindings/c topple)
#   target_link_libraries(game PRIVATE Topple::static)
cmake_minimum_required(VERSION 3.21)
project(Topple C)

# A release's archive has the built libraries in lib/.
set(released "")
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/lib")
    set(released "${CMAKE_CURRENT_SOURCE_DIR}/lib")
endif()
set(TOPPLE_LIBRARY_DIR "${released}" CACHE PATH "A folder that has the built libraries. Left empty, cargo builds them.")

set(folder "${TOPPLE_LIBRARY_DIR}")
if(NOT folder)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
endif()
set(static_file "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}topple_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared_file "${folder}/${CMAKE_SHARED_LIBRARY_PREFIX}topple_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(import_file "${shared_file}${CMAKE_IMPORT_LIBRARY_SUFFIX}")

add_library(Topple::static STATIC IMPORTED GLOBAL)
add_library(Topple::shared SHARED IMPORTED GLOBAL)
set_target_properties(Topple::static PROPERTIES IMPORTED_LOCATION "${static_file}")
set_target_properties(Topple::shared PROPERTIES IMPORTED_LOCATION "${shared_file}" IMPORTED_NO_SONAME TRUE)
target_include_directories(Topple::static INTERFACE include)
target_include_directories(Topple::shared INTERFACE include)

# Rust's standard library and the watcher of files need these.
if(WIN32)
    set_target_properties(Topple::shared PROPERTIES IMPORTED_IMPLIB "${import_file}")
    target_link_libraries(Topple::static INTERFACE ntdll userenv ws2_32 dbghelp)
elseif(APPLE)
    target_link_libraries(Topple::static INTERFACE "-framework CoreFoundation" "-framework CoreServices")
else()
    find_package(Threads REQUIRED)
    target_link_libraries(Topple::static INTERFACE ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
endif()

if(NOT TOPPLE_LIBRARY_DIR)
    find_program(CARGO cargo REQUIRED)
    set(products "${static_file}" "${shared_file}" "${import_file}")
    list(REMOVE_DUPLICATES products)
    add_custom_target(topple_libraries
        COMMAND "${CARGO}" build --release --package topple-c --lib --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        BYPRODUCTS ${products}
        USES_TERMINAL)
    add_dependencies(Topple::static topple_libraries)
    add_dependencies(Topple::shared topple_libraries)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_C_STANDARD 99)
    if(NOT MSVC)
        add_compile_options(-Wall -Wextra -Wpedantic -Werror)
    endif()
    add_executable(fall examples/fall.c)
    target_link_libraries(fall PRIVATE Topple::static)
    add_executable(overhead examples/overhead.c)
    target_link_libraries(overhead PRIVATE Topple::shared)
    add_executable(interface tests/interface.c)
    target_link_libraries(interface PRIVATE Topple::shared)
endif()
