# find_package(spincue [COMPONENTS core pcl]) defines spincue::core and, where C++ is enabled and
# PCL is found, spincue::pcl. Asking for `core` alone never looks for PCL.

# In a catkin_make workspace the targets exist already.
if(NOT TARGET spincue::core)
  include(${CMAKE_CURRENT_LIST_DIR}/spincueCoreTargets.cmake)
endif()
set(spincue_core_FOUND TRUE)
set(spincue_LIBRARIES spincue::core)

if(NOT spincue_FIND_COMPONENTS OR "pcl" IN_LIST spincue_FIND_COMPONENTS)
  include(${CMAKE_CURRENT_LIST_DIR}/spincuePcl.cmake OPTIONAL)
endif()

foreach(spincue_component IN LISTS spincue_FIND_COMPONENTS)
  if(spincue_FIND_REQUIRED_${spincue_component} AND NOT spincue_${spincue_component}_FOUND)
    set(spincue_FOUND FALSE)
    set(spincue_NOT_FOUND_MESSAGE
        "No component ${spincue_component}. There are core, and pcl, which needs C++ and PCL 1.13.")
  endif()
endforeach()
unset(spincue_component)
