/* Compiles only if the client's own declarations agree with the installed libunwind's. */
#include "libunwind_abi.h"
#include "machine.h"

#include <libunwind.h>

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #theirs)
#define SAME_PLACE(our_type, ours, their_type, theirs)                                             \
    SAME(offsetof(our_type, ours), offsetof(their_type, theirs))

SAME(LIBUNWIND_BAD_REGISTER, -UNW_EBADREG);
SAME(LIBUNWIND_STOP, -UNW_ESTOPUNWIND);
SAME(LIBUNWIND_INVALID, -UNW_EINVAL);
SAME(LIBUNWIND_NO_INFO, -UNW_ENOINFO);
SAME(LIBUNWIND_CACHE_GLOBAL, UNW_CACHE_GLOBAL);
SAME(LIBUNWIND_REMOTE_TABLE, UNW_INFO_FORMAT_REMOTE_TABLE);
SAME(REGISTER_SP, UNW_REG_SP);
SAME(sizeof(libunwind_cursor) >= sizeof(unw_cursor_t), true);
SAME(sizeof(libunwind_function) >= sizeof(unw_proc_info_t), true);
SAME(sizeof(libunwind_accessors) >= sizeof(unw_accessors_t), true);
SAME(sizeof(libunwind_table) >= sizeof(unw_dyn_info_t), true);
SAME((offsetof(unw_dyn_info_t, u) - offsetof(libunwind_table, fields)) & ~8U, 0);
SAME_PLACE(libunwind_function, start, unw_proc_info_t, start_ip);
SAME_PLACE(libunwind_table, start, unw_dyn_info_t, start_ip);
SAME_PLACE(libunwind_table, format, unw_dyn_info_t, format);
SAME_PLACE(libunwind_accessors, find_registered, unw_accessors_t, get_dyn_info_list_addr);
SAME_PLACE(libunwind_accessors, access_memory, unw_accessors_t, access_mem);
SAME_PLACE(libunwind_accessors, access_register, unw_accessors_t, access_reg);
