faultline_layer(pull USES base cluster present workbench LINKS CURL::libcurl PkgConfig::re2 simdjson::simdjson)
faultline_layer(cli WIRING USES base cluster present logstore catalog request findings features workbench report demo pull LINKS CLI11::CLI11)

add_executable(faultline)
target_link_libraries(faultline PRIVATE faultline_cli)

if(FAULTLINE_WINDOW)
    faultline_layer(window QT WIRING USES base cluster present logstore catalog request findings features workbench report plots widgets workspace pages panels pull cli LINKS Qt6::Svg)
    file(GLOB icons CONFIGURE_DEPENDS ../resources/icons/*.svg)
    qt_add_resources(faultline_window resources PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ../resources/window.qss ${icons})
    # The manual that F1 shows.
    file(GLOB manual CONFIGURE_DEPENDS ../docs/*.md)
    list(FILTER manual EXCLUDE REGEX "/(development|recipes)\\.md$")
    qt_add_resources(faultline_window manual PREFIX /manual BASE "${PROJECT_SOURCE_DIR}/docs" FILES ${manual})
    target_sources(faultline PRIVATE main.cpp)
    target_link_libraries(faultline PRIVATE faultline_window)
    # The same program as the headless preset makes, without a second build of the core.
    add_executable(faultline_headless main_headless.cpp)
    target_link_libraries(faultline_headless PRIVATE faultline_cli)
else()
    target_sources(faultline PRIVATE main_headless.cpp)
endif()
