# sk_library is include/skerry.h for the program, and libskerry the same for everyone else.
skerry_layer(library src/library sk_experiment)
target_include_directories(sk_library PUBLIC ${PROJECT_SOURCE_DIR}/include)
file(GLOB shipped CONFIGURE_DEPENDS configs/*.json)
skerry_embed(sk_library sk_shipped_configs ${shipped})

file(CONFIGURE OUTPUT generated/exports.map CONTENT "{ global: skerry_*; local: *; };\n")
add_library(libskerry SHARED $<TARGET_OBJECTS:sk_library>)
target_link_libraries(libskerry PRIVATE sk_experiment sk_gpu)
# MPI is ended by an exit handler, so the library is never unloaded.
target_link_options(libskerry PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/generated/exports.map
                    LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(libskerry PROPERTIES OUTPUT_NAME skerry EXPORT_NAME skerry SOVERSION 0 LINKER_LANGUAGE C)
