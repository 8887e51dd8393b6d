# A tree shaped like the SDK's: in build/sdk, and installed in lib/pimgc/sdk.
set(sdk ${PROJECT_BINARY_DIR}/sdk)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pimgc_libdpu SHARED ${sources})
pimgc_unite_folders(pimgc_libdpu)
target_link_libraries(pimgc_libdpu PRIVATE pimgc::sim)
target_link_options(pimgc_libdpu PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(pimgc_libdpu PROPERTIES OUTPUT_NAME dpu LIBRARY_OUTPUT_DIRECTORY ${sdk}/lib)

configure_file(dpu-pkg-config ${sdk}/bin/dpu-pkg-config COPYONLY)
configure_file(include/dpu.h ${sdk}/include/dpu/dpu.h COPYONLY)
configure_file(include/dpu_log.h ${sdk}/include/dpu/dpu_log.h COPYONLY)

# The library finds the machine presets in ../share, as the program does.
file(CREATE_LINK ../../../share ${CMAKE_CURRENT_BINARY_DIR}/share SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/share DESTINATION lib/pimgc/sdk)
install(TARGETS pimgc_libdpu DESTINATION lib/pimgc/sdk/lib)
install(PROGRAMS dpu-pkg-config DESTINATION lib/pimgc/sdk/bin)
install(DIRECTORY include/ DESTINATION lib/pimgc/sdk/include/dpu)
