framewatch_library(fw_fault_rig FOLDER rig PUBLIC fw_test_support framewatch_static fw_plain_link
                   fw_model PRIVATE fw_capture)
framewatch_tests(LINK fw_fault_rig)
framewatch_tests(FOLDER heavy LABEL heavy TIMEOUT 400 LINK fw_fault_rig)
