warpjudge_test(db SOURCES db.c LIBRARIES db site_harness)
warpjudge_test(db_boards SOURCES boards.c LIBRARIES db site_harness)
warpjudge_test(db_order SOURCES order.c LIBRARIES db site_harness)
