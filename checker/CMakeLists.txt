warpjudge_library(checker FOLDERS . LIBRARIES catalogue)
warpjudge_embed(checker standalone.c
                catalogue/element.h checker/kernels.cu checker/kernels.h checker/standalone.cuh)
