# Arranges the installed files as Debian's policy has them, just before CPack archives them.

set(root "${CPACK_TEMPORARY_DIRECTORY}")
set(share "${root}/usr/${CPACK_FRAMEWATCH_DATADIR}")
set(doc "${share}/doc/framewatch")

# The unit needs this file, and dpkg keeps an operator's changes to it.
file(COPY "${share}/framewatch/framewatchd.conf" DESTINATION "${root}/etc/framewatch")
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")

file(RENAME "${doc}/LICENSE" "${doc}/copyright")
if(CPACK_FRAMEWATCH_DYGRAPHS_LICENSE)
  file(READ "${CPACK_FRAMEWATCH_DYGRAPHS_LICENSE}" dygraphs_licence)
  file(APPEND "${doc}/copyright"
    "\nframewatch and framewatchd hold a copy of dygraphs, under these terms:\n\n${dygraphs_licence}")
endif()

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${doc}/changelog" "framewatch (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
  "  * Built from the source of version ${CPACK_PACKAGE_VERSION}.\n\n"
  " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")

file(GLOB pages "${share}/man/man*/*")
execute_process(COMMAND gzip -9n "${doc}/changelog" ${pages} COMMAND_ERROR_IS_FATAL ANY)
# CPack strips only programs and shared libraries.
file(GLOB_RECURSE archives "${root}/*.a")
execute_process(COMMAND "${CPACK_FRAMEWATCH_STRIP}" --strip-debug -D ${archives}
  COMMAND_ERROR_IS_FATAL ANY)
# Whatever the builder's umask.
execute_process(COMMAND chmod -R u+w,go=rX "${root}" COMMAND_ERROR_IS_FATAL ANY)
