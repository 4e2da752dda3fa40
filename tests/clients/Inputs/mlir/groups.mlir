// The dialect gpu. Each group of four reverses its squares through its own memory, and swaps neighbours by a shuffle.
gpu.module @kernels {
  gpu.func @main(%out: memref<16xi32, 1>)
      workgroup(%shared: memref<4xi32, 3>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>, intel_reqd_sub_group_size = 4 : i32} {
    %c3 = arith.constant 3 : index
    %one = arith.constant 1 : i32
    %four = arith.constant 4 : i32
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %size = gpu.block_dim x
    %first = arith.muli %block, %size : index
    %index = arith.addi %first, %thread : index
    %id = arith.index_cast %index : index to i32
    %square = arith.muli %id, %id : i32
    memref.store %square, %shared[%thread] : memref<4xi32, 3>
    gpu.barrier
    %mirror = arith.subi %c3, %thread : index
    %mirrored = memref.load %shared[%mirror] : memref<4xi32, 3>
    %swapped, %is_valid = gpu.shuffle xor %mirrored, %one, %four : i32
    %result = arith.addi %swapped, %id : i32
    memref.store %result, %out[%index] : memref<16xi32, 1>
    gpu.return
  }
}

// What each thread should store. Mirroring and then swapping neighbours flips the second bit of its number.
func.func @program(%id: i32, %n: i32) -> i32 {
  %two = arith.constant 2 : i32
  %other = arith.xori %id, %two : i32
  %square = arith.muli %other, %other : i32
  %result = arith.addi %square, %id : i32
  return %result : i32
}
