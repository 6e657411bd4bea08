weave_layer(report weave_wgsl weave_headers)

# The page of --html becomes one string literal, with its style and its script in place.
file(READ page/page.css style)
file(READ page/syntax.js syntax)
file(READ page/page.js script)
file(READ page/page.html page)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(${page})page\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.css page/page.html page/page.js page/syntax.js)
target_include_directories(weave_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
