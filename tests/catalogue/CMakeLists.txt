warpjudge_test(formula SOURCES formula.c LIBRARIES catalogue)
warpjudge_test(package_format SOURCES format.c fixture.c LIBRARIES catalogue scratch)
warpjudge_test(package_cases SOURCES cases.c fixture.c LIBRARIES catalogue scratch)
warpjudge_test(catalogue SOURCES catalogue.c fixture.c LIBRARIES catalogue scratch)
