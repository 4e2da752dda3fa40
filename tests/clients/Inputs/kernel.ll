; Stores what another input's function `program` gives for each work-item.
declare i32 @program(i32, i32)

define spir_kernel void @main(ptr addrspace(1) %out) {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %value = call i32 @program(i32 %id, i32 9)
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %place
  ret void
}
