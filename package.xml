<?xml version="1.0"?>
<package format="3">
  <name>spincue</name>
  <version>0.2.0</version>
  <description>A Point Cloud Library module that finds known objects in cluttered 3D scans.</description>
  <!-- The format demands an address. The project has none, so this one is reserved to reach nobody. -->
  <maintainer email="noreply@spincue.invalid">The spincue contributors</maintainer>
  <license file="LICENSE">BSD-3-Clause</license>

  <buildtool_depend version_gte="4.4">cmake</buildtool_depend>
  <buildtool_depend>pkg-config</buildtool_depend>
  <buildtool_depend condition="$ROS_VERSION == 1">catkin</buildtool_depend>

  <!-- The command also needs tinyobjloader and liblzf, and may use Open CASCADE: see docs/installing.md. -->
  <depend>assimp</depend>
  <depend>libcairo2-dev</depend>
  <depend>liblapack-dev</depend>
  <depend>libpcl-all-dev</depend>
  <depend>libpng-dev</depend>
  <depend>libtiff-dev</depend>
  <depend>zlib</depend>
  <build_depend>cli11</build_depend>
  <build_depend>nlohmann-json-dev</build_depend>

  <!-- catkin_make refuses a workspace that holds a plain CMake package. -->
  <export>
    <build_type condition="$ROS_VERSION == 1">catkin</build_type>
    <build_type condition="$ROS_VERSION != 1">cmake</build_type>
  </export>
</package>
