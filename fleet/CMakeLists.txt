warpjudge_library(fleet
  SOURCES agent.c broker.c crew.c errands.c jetstream.c parcel.c post.c process.c report.c stop.c
  LIBRARIES base packages protocol PkgConfig::NATS PkgConfig::SODIUM Threads::Threads)
