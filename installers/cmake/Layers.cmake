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

# A unity build joins the files of one folder, so a new file never changes what is joined in another folder.
# A folder with more files than the batch size is cut into equal parts.
function(faultline_join_by_folder target)
    if(NOT CMAKE_UNITY_BUILD)
        return()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    set(groups "")
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${source}")
        string(REGEX MATCH "^(core/features/|core/ingest/|tests/core/|tests/app/)[a-z]+/|^[a-z]+/[a-z]+/" group "${path}")
        string(REPLACE "/" "_" group "${group}")
        list(APPEND groups ${group})
        list(APPEND files_${group} "${source}")
    endforeach()
    list(REMOVE_DUPLICATES groups)
    foreach(group IN LISTS groups)
        list(LENGTH files_${group} count)
        math(EXPR parts "(${count} - 1) / ${CMAKE_UNITY_BUILD_BATCH_SIZE} + 1")
        set(place 0)
        foreach(source IN LISTS files_${group})
            math(EXPR part "${place} * ${parts} / ${count}")
            math(EXPR place "${place} + 1")
            set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${group}${part})
        endforeach()
    endforeach()
endfunction()

function(faultline_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "QT" "" "USES;LINKS;PRECOMPILE")
    set(target faultline_${name})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp" "${name}/*.h")
    add_library(${target} STATIC ${sources})
    faultline_join_by_folder(${target})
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
