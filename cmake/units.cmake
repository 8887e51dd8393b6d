# Most of the time to compile or lint a file goes on the libraries' headers.
option(PIMGC_UNITY "Compile the files of each folder as one unit" ON)

function(pimgc_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${PIMGC_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    # Clang's path analyser looks into a unit's files only if the unit is called so.
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${name})
  endforeach()
endfunction()

# clang-tidy looks for its settings beside the unit, which is in the build's folder.
configure_file(.clang-tidy .clang-tidy COPYONLY)
