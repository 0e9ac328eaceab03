framewatch_program(framewatch-symbolizer INSTALL
  LINK fw_symbol_files fw_codec dep::dw dep::elf dep::iberty dep::zlib)
