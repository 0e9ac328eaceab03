# cmake -DDAEMON_FILES=LIST -DCLI_FILES=LIST -DOUTPUT=FOLDER -P GatherCommands.cmake
#
# Finds each `const command NAME_COMMAND = {...};` in those C files, and writes two more:
#   command_list.c   COMMANDS, by each one's .help_order and then by name.
#   cli_stand_ins.c  A copy of each of the CLI's descriptions, less its .run_in_cli line. With them
#                    the daemon and the manual describe commands whose code they lack. The CLI
#                    defines the same names itself, so its link never takes this file. One that
#                    has a .run too takes that function from daemon/core/command.
cmake_minimum_required(VERSION 3.16)

set(rows)
set(head "/* Written by GatherCommands.cmake. */\n#include \"command.h\"\n\n")
set(command_list "${head}")
set(cli_stand_ins "${head}")
foreach(file IN LISTS DAEMON_FILES CLI_FILES)
  file(READ "${file}" rest)
  # A description ends at the first line that starts with a brace.
  while(rest MATCHES "\n(const command ([A-Z0-9_]+) = {[^\n]*(\n+[^}\n][^\n]*)*\n};)(.*)")
    set(description "${CMAKE_MATCH_1}")
    set(name ${CMAKE_MATCH_2})
    set(rest "${CMAKE_MATCH_4}")
    if(NOT description MATCHES "[.]help_order = ([0-9][0-9]?[0-9]?),")
      message(FATAL_ERROR "${file}: give ${name} a .help_order from 0 to 999")
    endif()
    math(EXPR sortable "1000 + ${CMAKE_MATCH_1}")
    list(APPEND rows "${sortable}&${name}")
    string(APPEND command_list "extern const command ${name};\n")
    if(file IN_LIST CLI_FILES)
      string(REGEX REPLACE "\n *[.]run_in_cli = [^\n]*" "" description "${description}")
      if(description MATCHES "[.]run = ([a-z0-9_]+),")
        string(APPEND cli_stand_ins "command_function ${CMAKE_MATCH_1};\n")
      endif()
      string(APPEND cli_stand_ins "${description}\n\n")
    endif()
  endwhile()
endforeach()

list(SORT rows)
list(LENGTH rows count)
string(REGEX REPLACE "[0-9]+&([A-Z0-9_]+);?" "    &\\1,\n" rows "${rows}")
string(APPEND command_list "\nconst command *const COMMANDS[] = {\n${rows}};\n"
                           "const size_t COMMAND_COUNT = ${count};\n")

# Left alone if unchanged, so that an edit to a handler does not link every program again.
foreach(part command_list cli_stand_ins)
  file(WRITE "${OUTPUT}/${part}.new" "${${part}}")
  configure_file("${OUTPUT}/${part}.new" "${OUTPUT}/${part}.c" COPYONLY)
endforeach()
