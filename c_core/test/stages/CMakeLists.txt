foreach(name keypoint spca spin_image words)
  spincue_core_test(${name})
  target_link_libraries(core_${name}_test PRIVATE core_test_support)
endforeach()
