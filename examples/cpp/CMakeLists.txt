# cmake -S examples/cpp -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(review_and_knit LANGUAGES CXX)

find_package(cadreview 0.1 REQUIRED)

add_executable(review_and_knit review_and_knit.cpp)
target_compile_features(review_and_knit PRIVATE cxx_std_17)
target_link_libraries(review_and_knit PRIVATE cadreview::cadreview)
