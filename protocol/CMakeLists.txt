warpjudge_library(protocol FOLDERS . generated LIBRARIES base PkgConfig::SODIUM)
