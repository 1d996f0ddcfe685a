warpjudge_test(db SOURCES db.c LIBRARIES db site_harness)
