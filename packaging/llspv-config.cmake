# Gives llspv::static, llspv::shared, llspv::command and llspv_add_module().
include("${CMAKE_CURRENT_LIST_DIR}/llspv-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/llspv-add-module.cmake")
