# Lets pip make the wheel from a finished build, with that build's own rules for installing.
cmake_minimum_required(VERSION 3.22)
project(prebuilt LANGUAGES NONE)
install(SCRIPT ${BUILD}/cmake_install.cmake ALL_COMPONENTS)
