add_library(fscope_recipe STATIC command.cpp job.cpp recipe.cpp recipe_json.cpp transform.cpp)
target_link_libraries(fscope_recipe PUBLIC fscope_data PRIVATE fscope_io nlohmann_json::nlohmann_json)
