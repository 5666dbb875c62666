add_library(fscope_files STATIC batch.cpp files.cpp)
target_link_libraries(fscope_files PUBLIC fscope_engine fscope_io)
