warpjudge_test(text_file SOURCES text_file.c LIBRARIES base scratch)
warpjudge_test(json_lines SOURCES json_lines.c LIBRARIES base)
