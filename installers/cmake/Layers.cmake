# faultline_layer(NAME [USES layers...] [LINKS libraries...] [QT] [PRECOMPILE headers...])
#
# One layer of the architecture: the static library faultline_NAME, from the files in the folder NAME.
# USES are the layers that it may include, which .ci/check-layers enforces from the list written to
# layers.txt. LINKS stay private to it.
set(FAULTLINE_LAYER_LIST "${PROJECT_BINARY_DIR}/layers.txt")
file(WRITE "${FAULTLINE_LAYER_LIST}" "")

set(FAULTLINE_STANDARD_HEADERS
    <algorithm> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span>
    <string> <unordered_map> <variant> <vector> <fmt/format.h>)

function(faultline_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "QT" "" "USES;LINKS;PRECOMPILE")
    set(target faultline_${name})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp" "${name}/*.h")
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}")
    list(TRANSFORM ARG_USES PREPEND faultline_ OUTPUT_VARIABLE used)
    target_link_libraries(${target} PUBLIC ${used} fmt::fmt Threads::Threads PRIVATE ${ARG_LINKS})

    if(ARG_QT)
        set_target_properties(${target} PROPERTIES AUTOMOC ON)
        target_link_libraries(${target} PUBLIC Qt6::Widgets)
        list(APPEND ARG_PRECOMPILE <QtWidgets>)
    endif()
    target_precompile_headers(${target} PRIVATE ${FAULTLINE_STANDARD_HEADERS} ${ARG_PRECOMPILE})

    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
    list(JOIN ARG_USES " " uses)
    file(APPEND "${FAULTLINE_LAYER_LIST}" "${name} ${folder} ${uses}\n")
endfunction()

# faultline_embed(TARGET FILES...): compiles text files of resources/ into catalog::resource().
function(faultline_embed target)
    set(entries "")
    foreach(name IN LISTS ARGN)
        set(path "${PROJECT_SOURCE_DIR}/resources/${name}")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
        file(READ "${path}" text)
        string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT embedded/resources.inc CONTENT "@entries@" @ONLY)
    target_include_directories(${target} SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
