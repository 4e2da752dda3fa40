// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc && llspv %t.bc -o %t.spv && spirv-val %t.spv
// RUN: run-opencl %t.spv script=%s | FileCheck %s
// RUN: llvm-spirv -r --spirv-target-env=CL2.0 %t.spv -o %t.back.bc && llspv %t.back.bc -o %t.back.spv
// RUN: run-opencl %t.back.spv script=%s | FileCheck %s
// RUN: llvm-spirv -r --spirv-target-env=SPV-IR %t.spv -o %t.ir.bc && llspv %t.ir.bc -o %t.ir.spv
// RUN: run-opencl %t.ir.spv script=%s | FileCheck %s

// LAUNCH: kernel=produce pipe:4,8
kernel void produce(write_only pipe int p) {
  int first = 11, second = 22;
  write_pipe(p, &first);
  reserve_id_t id = reserve_write_pipe(p, 1);
  if (!is_valid_reserve_id(id)) return;
  write_pipe(p, id, 0, &second);
  commit_write_pipe(p, id);
}

// LAUNCH: kernel=consume pipe out:i32:3
// CHECK: consume[1]: 2 11 22{{$}}
kernel void consume(read_only pipe int p, global int *out) {
  out[0] = get_pipe_num_packets(p);
  read_pipe(p, out + 1);
  reserve_id_t id = work_group_reserve_read_pipe(p, 1);
  read_pipe(p, id, 0, out + 2);
  work_group_commit_read_pipe(p, id);
}

// LAUNCH: queue kernel=parent inout:i32:0*6
// CHECK: parent[0]: 5 6 7 0 42 1{{$}}
kernel void parent(global int *out) {
  int base = 5;
  clk_event_t done;
  size_t sizes[2] = {1, 1};
  queue_t queue = get_default_queue();
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(3), 0, 0, &done, ^{
    out[get_global_id(0)] = base + get_global_id(0);
  });
  enqueue_kernel(
      queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_2D(sizes, sizes),
      ^(local void *shared) {
        *(local int *)shared = 42;
        out[4] = *(local int *)shared;
      },
      4u);
  release_event(done);
  out[5] = get_kernel_work_group_size(^{}) > 0;
}
