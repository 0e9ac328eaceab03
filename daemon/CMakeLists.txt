framewatch_library(fw_base FOLDER core/base PUBLIC m)
framewatch_library(fw_model FOLDER core/model PUBLIC fw_base)
framewatch_library(fw_analysis FOLDER core/analysis PUBLIC fw_model)
framewatch_library(fw_codec FOLDER core/codec PUBLIC fw_model PRIVATE dep::zstd dep::jansson)
framewatch_library(fw_render FOLDER core/render PUBLIC fw_model PRIVATE dep::jansson)
framewatch_library(fw_command FOLDER core/command PUBLIC fw_analysis)

framewatch_library(fw_session FOLDER session PUBLIC fw_analysis fw_proto PRIVATE Threads::Threads)
framewatch_library(fw_store FOLDER store PUBLIC fw_model
                   PRIVATE fw_codec dep::sqlite Threads::Threads)
framewatch_library(fw_io FOLDER io PUBLIC fw_session fw_store fw_command fw_render dep::uv
                   PRIVATE fw_codec fw_web dep::nng dep::microhttpd Threads::Threads)

framewatch_program(framewatchd INSTALL LINK fw_io)

add_custom_target(fw_check_layers COMMENT "Checking the direction of includes"
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
          -P "${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake")
add_dependencies(framewatchd fw_check_layers)

include("${PROJECT_SOURCE_DIR}/tools/packaging/InstallServer.cmake")
