define spir_kernel void @run(ptr addrspace(1) %words) {
  %checksum = call i32 @program()
  store i32 %checksum, ptr addrspace(1) %words
  ret void
}
