framewatch_program(framewatch INSTALL
  LINK fw_command fw_render fw_codec fw_capture fw_proto fw_web dep::nng dep::jansson dep::edit dep::ncurses
       Threads::Threads m)
