warpjudge_test(text_file SOURCES text_file.c LIBRARIES base scratch)
