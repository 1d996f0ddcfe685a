warpjudge_library(protocol FOLDERS . LIBRARIES base PkgConfig::SODIUM)
