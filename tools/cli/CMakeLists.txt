framewatch_program(framewatch INSTALL
  LINK fw_remote fw_codec fw_capture fw_web fw_daemon_usage fw_demo_usage
       dep::nng dep::edit dep::ncurses m)
framewatch_take_folders(framewatch PRIVATE top complete run)
target_include_directories(framewatch PRIVATE .)
