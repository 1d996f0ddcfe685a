warpjudge_test(protocol SOURCES records.c LIBRARIES protocol)
