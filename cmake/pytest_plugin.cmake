# The pytest plugin, in the folder that set_env.sh puts on PYTHONPATH. Its entry point has the name of the wheel's, so
# pytest loads it once where it finds both.
set(site ${PROJECT_BINARY_DIR}/python/site-packages)
set(metadata ${site}/cubelab_pytest-${PROJECT_VERSION}.dist-info)
file(CONFIGURE OUTPUT ${metadata}/METADATA
     CONTENT "Metadata-Version: 2.1\nName: cubelab_pytest\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT ${metadata}/entry_points.txt CONTENT "[pytest11]\ncubelab_pytest = cubelab_pytest\n")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/cubelab_pytest ${site}/cubelab_pytest SYMBOLIC)
install(DIRECTORY python/cubelab_pytest ${metadata} DESTINATION python/site-packages COMPONENT Tools
        PATTERN __pycache__ EXCLUDE)
