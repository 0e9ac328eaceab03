framewatch_program(framewatch-demo INSTALL LINK framewatch::client dep::gc Threads::Threads m)
framewatch_take_folders(framewatch-demo PRIVATE os)
