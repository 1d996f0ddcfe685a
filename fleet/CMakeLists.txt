warpjudge_library(fleet FOLDERS .
  LIBRARIES base catalogue protocol PkgConfig::NATS PkgConfig::SODIUM Threads::Threads)
