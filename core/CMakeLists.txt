faultline_layer(base LINKS FastFloat::fast_float PkgConfig::icu PkgConfig::rapidjson PkgConfig::xxhash simdjson::simdjson ${CCTZ_LIBRARY})
faultline_layer(stats LINKS Boost::headers PkgConfig::fftw)
faultline_layer(cluster USES base LINKS PkgConfig::re2)
faultline_layer(present USES base cluster LINKS PkgConfig::re2)
faultline_layer(store USES base cluster present LINKS SQLite::SQLite3 PkgConfig::re2 PkgConfig::xxhash PkgConfig::zstd)
faultline_layer(logstore USES base cluster store LINKS PkgConfig::re2)
faultline_layer(catalog USES base cluster present logstore LINKS tomlplusplus::tomlplusplus PkgConfig::re2)
faultline_layer(ingest USES base cluster present store logstore catalog
    LINKS PkgConfig::archive PkgConfig::isal PkgConfig::re2 PkgConfig::xxhash PkgConfig::yaml PkgConfig::zstd
          pugixml::pugixml simdjson::simdjson)
# Each line of a log passes through dozens of their small functions and loops, which only this level inlines and vectorises.
foreach(layer store logstore ingest)
    target_compile_options(faultline_${layer} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O3>)
endforeach()
faultline_layer(request USES base cluster store logstore catalog)
faultline_layer(findings USES base cluster present logstore catalog)
faultline_layer(features USES base stats cluster present logstore catalog request findings LINKS PkgConfig::re2)
faultline_layer(demo USES base stats cluster)
faultline_layer(workbench USES base cluster present store logstore catalog ingest request findings features demo LINKS PkgConfig::re2)
faultline_layer(report USES base cluster present logstore catalog request findings features
    LINKS PkgConfig::archive PkgConfig::re2 PkgConfig::xlsxwriter pugixml::pugixml ${HPDF_LIBRARY})

faultline_embed(faultline_catalog *.toml *.sh *.txt report.css)
set_property(SOURCE base/version.cpp PROPERTY COMPILE_DEFINITIONS FAULTLINE_VERSION="${PROJECT_VERSION}")

# A case's records are derived again when any of these differs from what made them.
file(GLOB_RECURSE reader_files CONFIGURE_DEPENDS base/* cluster/* store/* ingest/* logstore/templates/*
     catalog/secret* catalog/private_keys.* catalog/output_patterns.* catalog/pattern_set.*
     ../resources/secrets.toml ../resources/own-output/*.toml ../resources/job-output/*.toml)
list(JOIN reader_files "\n" reader_lines)
file(CONFIGURE OUTPUT reader_files.txt CONTENT "@reader_lines@\n" @ONLY)
add_custom_command(OUTPUT reader_version.cpp
    COMMAND "${CMAKE_COMMAND}" -D OUTPUT=reader_version.cpp -D FILES=reader_files.txt
            -P "${PROJECT_SOURCE_DIR}/installers/cmake/ReaderVersion.cmake"
    DEPENDS ${reader_files} "${CMAKE_CURRENT_BINARY_DIR}/reader_files.txt")
target_sources(faultline_store PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/reader_version.cpp")
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/reader_version.cpp" PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
