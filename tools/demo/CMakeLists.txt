framewatch_library(fw_demo_usage FOLDER usage PUBLIC fw_base)
framewatch_program(framewatch-demo INSTALL
  LINK framewatch::client fw_demo_usage dep::gc Threads::Threads m)
framewatch_take_folders(framewatch-demo PRIVATE os)
