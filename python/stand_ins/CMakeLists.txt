# The stand-in for torch_npu, in the folder that set_env.sh puts on PYTHONPATH. Nothing here needs torch or Python.
set(site ${PROJECT_BINARY_DIR}/python/site-packages)
set(package ${site}/torch_npu)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/torch_npu)

add_library(torch_npu SHARED libtorch_npu/memory.cc libtorch_npu/product.cc libtorch_npu/streams.cc)
target_include_directories(torch_npu PRIVATE ${source}/include)
target_link_libraries(torch_npu PRIVATE cubelab_runtime fmt::fmt Threads::Threads)
target_compile_options(torch_npu PRIVATE -O0) # the work is done in libcubelab

# Extensions open this by its name and look for aclnn's functions, which they find in its dependencies.
file(CONFIGURE OUTPUT opapi.cc CONTENT "")
add_library(torch_npu_opapi SHARED ${CMAKE_CURRENT_BINARY_DIR}/opapi.cc)
target_link_libraries(torch_npu_opapi PRIVATE cubelab_aclnn)
target_link_libraries(torch_npu PRIVATE torch_npu_opapi)
set_target_properties(torch_npu_opapi PROPERTIES OUTPUT_NAME opapi)

set_target_properties(torch_npu torch_npu_opapi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}/lib
                      LINK_OPTIONS LINKER:--no-as-needed INSTALL_RPATH "$ORIGIN;$ORIGIN/../../../../lib")

# The build tree links to the sources. Extensions look for lib/ beside the real path of __init__.py, so that is a copy.
configure_file(${source}/__init__.py ${package}/__init__.py COPYONLY)
file(MAKE_DIRECTORY ${package}/include)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${source} ${source}/*.py)
foreach(entry ${entries} _reference_operators backend contrib include/torch_npu npu testing utils)
    if(NOT entry STREQUAL "__init__.py")
        file(CREATE_LINK ${source}/${entry} ${package}/${entry} SYMBOLIC)
    endif()
endforeach()

# The real package has its own copy of ACL's headers, so extensions need no other include path.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/sdk/include
     ${PROJECT_SOURCE_DIR}/sdk/include/acl/*.h)
foreach(header ${headers})
    foreach(path ${package}/include/${header} ${package}/include/third_party/acl/inc/${header})
        cmake_path(GET path PARENT_PATH folder)
        file(RELATIVE_PATH ours ${folder} ${PROJECT_BINARY_DIR}/include/${header})
        file(CONFIGURE OUTPUT ${path} CONTENT "#include \"${ours}\"\n")
    endforeach()
endforeach()

# As with the real package, importing torch is enough, and build scripts can ask pip where it is.
set(metadata ${site}/torch_npu-0+cubelab.dist-info)
file(CONFIGURE OUTPUT ${metadata}/METADATA CONTENT "Metadata-Version: 2.1\nName: torch_npu\nVersion: 0+cubelab\n")
file(CONFIGURE OUTPUT ${metadata}/entry_points.txt CONTENT "[torch.backends]\ntorch_npu = torch_npu:_autoload\n")

install(DIRECTORY ${source} ${metadata} DESTINATION python/site-packages COMPONENT Tools PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${package}/include/acl ${package}/include/third_party
        DESTINATION python/site-packages/torch_npu/include COMPONENT Tools)
install(TARGETS torch_npu torch_npu_opapi DESTINATION python/site-packages/torch_npu/lib COMPONENT Tools)

# The real torch_npu brings torchair with it.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/torchair ${site}/torchair SYMBOLIC)
install(DIRECTORY torchair DESTINATION python/site-packages COMPONENT Tools PATTERN __pycache__ EXCLUDE)

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/acl.py ${site}/acl.py SYMBOLIC)
install(FILES acl.py DESTINATION python/site-packages COMPONENT Tools)
