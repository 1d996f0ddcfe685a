warpjudge_library(fleet_harness SOURCES harness.c LIBRARIES site_harness)

foreach(name judges hosts)
  warpjudge_test(fleet_${name} SOURCES ${name}.c LIBRARIES fleet_harness fleet)
  add_dependencies(test_fleet_${name} scripted_site)
endforeach()

# These run the real commands.
foreach(name commands faults)
  warpjudge_test(fleet_${name} INSTALLED SOURCES ${name}.c LIBRARIES fleet_harness)
  add_dependencies(test_fleet_${name} warpjudge)
endforeach()
target_sources(test_fleet_faults PRIVATE victims.c)
