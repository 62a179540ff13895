# Each *_test.cpp holds one Qt Test class and is one CTest test. They share two programs, to save linking.
# A class whose functions are all tagged (see support/testing.h) has no _test in its file's name.
function(faultline_test_program name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "FOLDERS;LINKS;PRECOMPILE")
    list(TRANSFORM ARG_FOLDERS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_executable(${name} ${sources})
    faultline_join_by_folder(${name})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE faultline_test_support ${ARG_LINKS})
    target_precompile_headers(${name} PRIVATE ${FAULTLINE_STANDARD_HEADERS} <QtTest> ${ARG_PRECOMPILE})
    # Tests wait on the code that they test, not on their own: compiling them quickly matters more.
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH path "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
        if(path MATCHES "^(.*)_test\\.cpp$")
            add_test(NAME ${CMAKE_MATCH_1} COMMAND ${name} ${CMAKE_MATCH_1})
            set_tests_properties(${CMAKE_MATCH_1} PROPERTIES TIMEOUT 600)
        endif()
    endforeach()
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(faultline_test_support STATIC ${support})
target_link_libraries(faultline_test_support PUBLIC faultline_report faultline_workbench Qt6::Test rapidcheck PRIVATE PkgConfig::archive)
target_compile_definitions(faultline_test_support PRIVATE
    FAULTLINE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" FAULTLINE_PROGRAM="$<TARGET_FILE:faultline>")
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    # See support/clone_by_fork.cpp.
    target_link_options(faultline_test_support INTERFACE LINKER:--undefined=cloneByFork,--defsym=clone=cloneByFork)
endif()

faultline_test_program(faultline_core_tests FOLDERS core app/cli app/pull LINKS faultline_pull PkgConfig::re2)
add_dependencies(faultline_core_tests faultline faultline_headless)
if(CMAKE_CXX_FLAGS MATCHES "FAULTLINE_SANITIZED" OR NOT LINUX)
    # The sanitizers reserve terabytes of address space, and only Linux heeds a cap on it.
    set_tests_properties(app/cli/memory_cap PROPERTIES DISABLED ON)
endif()

add_library(faultline_window_driver STATIC driver/clipping.cpp driver/window_driver.cpp)
target_link_libraries(faultline_window_driver PUBLIC faultline_window faultline_test_support)

faultline_test_program(faultline_window_tests FOLDERS views app/window LINKS faultline_window_driver PRECOMPILE <QtWidgets>)

# The functions that are tagged with a need are one CTest test for each need, with that label.
foreach(need real slurm root)
    add_test(NAME needs/${need} COMMAND sh -c [["$1" "$0" && "$2" "$0"]] ${need}
             $<TARGET_FILE:faultline_core_tests> $<TARGET_FILE:faultline_window_tests>)
    set_tests_properties(needs/${need} PROPERTIES LABELS ${need} SKIP_RETURN_CODE 77 TIMEOUT 1800)
endforeach()

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
add_executable(faultline_bench ${benchmarks})
target_link_libraries(faultline_bench PRIVATE faultline_window_driver)
target_compile_definitions(faultline_bench PRIVATE FAULTLINE_COMPILER="${CMAKE_CXX_COMPILER_ID} C++ ${CMAKE_CXX_COMPILER_VERSION}")

# Each folder of cases/ is one CTest test, which runs the program on small inputs with known answers.
file(GLOB_RECURSE case_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" cases/case.toml)
list(TRANSFORM case_files REPLACE "^(cases/[^/]+)/.*" "\\1" OUTPUT_VARIABLE case_folders)
list(REMOVE_DUPLICATES case_folders)
foreach(folder IN LISTS case_folders)
    add_test(NAME ${folder} COMMAND python3 cases/run_cases.py $<TARGET_FILE:faultline> ${folder}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${folder} PROPERTIES TIMEOUT 600)
endforeach()
set_tests_properties(cases/real PROPERTIES LABELS real SKIP_RETURN_CODE 77)

# The output of every verb on simulated input, which changes only when it is renewed.
file(GLOB frozen_sets CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/frozen/expected" frozen/expected/*)
foreach(set IN LISTS frozen_sets)
    add_test(NAME frozen/${set} COMMAND python3 frozen/run_frozen.py $<TARGET_FILE:faultline> ${set}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(frozen/${set} PROPERTIES TIMEOUT 600)
endforeach()

# `pull`, against servers on loopback that each of these starts.
file(GLOB pull_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/pull" pull/*_test.py)
list(TRANSFORM pull_tests REPLACE "_test\\.py$" "")
foreach(name IN LISTS pull_tests)
    add_test(NAME pull/${name} COMMAND python3 -B -m unittest ${name}_test WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/pull")
    set_tests_properties(pull/${name} PROPERTIES TIMEOUT 600 ENVIRONMENT FAULTLINE=$<TARGET_FILE:faultline>)
endforeach()
