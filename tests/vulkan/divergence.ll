; An index that may differ between invocations is NonUniform in an array of descriptors, and never reaches the push
; constants. One that cannot differ is left alone.
; RUN: cat %S/Inputs/results.ll %s | llspv - --all-names -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=MARKS
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

%Constants = type { i32, [3 x i32], [2 x <2 x i32>] }
@constants = external hidden addrspace(13) externally_initialized global %Constants
@table = internal addrspace(10) global [2 x i32] [i32 1, i32 0]
@kept = internal addrspace(10) global i32 0

define internal i32 @pick(i32 %index) alwaysinline {
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding.many(i32 0, i32 2, i32 3, i32 %index, ptr @name)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer.many(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %buffer, i32 0)
  %value = load i32, ptr addrspace(11) %place
  ret i32 %value
}

; MARKS: OpCapability StorageBufferArrayDynamicIndexing
; MARKS: OpCapability StorageBufferArrayNonUniformIndexing
; MARKS-NOT: NonUniform{{$}}
; MARKS: OpDecorate [[SELECTED:%[0-9]+]] NonUniform
; MARKS-NEXT: OpDecorate [[JOINED:%[0-9]+]] NonUniform
; MARKS-NEXT: OpDecorate [[LEFT:%[0-9]+]] NonUniform
; MARKS-NEXT: OpDecorate [[NESTED:%[0-9]+]] NonUniform
; MARKS-NEXT: OpDecorate [[CARRIED:%[0-9]+]] NonUniform
; MARKS-NEXT: OpDecorate [[STORED:%[0-9]+]] NonUniform
; MARKS-NEXT: OpDecorate [[PASSED:%[0-9]+]] NonUniform
; MARKS-NEXT: OpDecorate [[STATED:%[0-9]+]] NonUniform
; MARKS-NOT: NonUniform{{$}}

; LAUNCH: entry=by_select 0=out:i32:4 2=in:i32:10 2=in:i32:11 2=in:i32:12
; CHECK: by_select[0]: 10 12 10 12
; MARKS: [[SELECTED]] = OpAccessChain {{.*}} %chosen
define void @by_select() #4 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_odd = trunc i32 %id to i1
  %chosen = select i1 %is_odd, i32 2, i32 0
  %value = call i32 @pick(i32 %chosen)
  call void @int_at(i32 %id, i32 %value)
  ret void
}

; LAUNCH: entry=by_join 0=out:i32:4 2=in:i32:10 2=in:i32:11 2=in:i32:12
; CHECK: by_join[0]: 11 11 12 11
; MARKS: [[JOINED]] = OpAccessChain {{.*}} %joined
define void @by_join() #4 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_third = icmp eq i32 %id, 2
  br i1 %is_third, label %third, label %join
third:
  call void @int_at(i32 %id, i32 0)
  br label %join
join:
  %joined = phi i32 [ 1, %entry ], [ 2, %third ]
  %value = call i32 @pick(i32 %joined)
  call void @int_at(i32 %id, i32 %value)
  ret void
}

; The counter is uniform inside its loop, and not once the invocations have left in different turns.
; LAUNCH: entry=by_leaving 0=out:i32:4 2=in:i32:10 2=in:i32:11 2=in:i32:12
; CHECK: by_leaving[0]: 20 32 45 20
; MARKS: = OpAccessChain {{.*}} %turn
; MARKS: [[LEFT]] = OpAccessChain {{.*}} %turn
define void @by_leaving() #4 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %last = urem i32 %id, 3
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %inside = call i32 @pick(i32 %turn)
  %more = add i32 %sum, %inside
  %next = add i32 %turn, 1
  %is_done = icmp eq i32 %turn, %last
  br i1 %is_done, label %after, label %loop
after:
  %outside = call i32 @pick(i32 %turn)
  %value = add i32 %more, %outside
  call void @int_at(i32 %id, i32 %value)
  ret void
}

; They leave the inner loop together, but not the outer one.
; MARKS: [[NESTED]] = OpAccessChain {{.*}} %step
define void @by_leaving_outer() #4 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %next_round, %latch ]
  br label %inner
inner:
  %step = phi i32 [ 0, %outer ], [ %next_step, %inner ]
  %next_step = add i32 %step, 1
  %goes_on = icmp ult i32 %step, %round
  br i1 %goes_on, label %inner, label %latch
latch:
  %next_round = add i32 %round, 1
  %is_done = icmp eq i32 %round, %id
  br i1 %is_done, label %after, label %outer
after:
  %value = call i32 @pick(i32 %step)
  call void @int(i32 %value)
  ret void
}

; MARKS: [[CARRIED]] = OpAccessChain {{.*}} %older
define void @by_back_edges() #4 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %older = phi i32 [ 0, %entry ], [ %newer, %loop ]
  %newer = phi i32 [ 0, %entry ], [ %id, %loop ]
  %value = call i32 @pick(i32 %older)
  call void @int(i32 %value)
  %next = add i32 %count, 1
  %goes_on = icmp ult i32 %next, 3
  br i1 %goes_on, label %loop, label %after
after:
  ret void
}

; A private variable is uniform only if nothing writes it.
; MARKS: [[STORED]] = OpAccessChain
define void @by_variable() #4 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %before = load i32, ptr addrspace(10) @kept
  store i32 %id, ptr addrspace(10) @kept
  %value = call i32 @pick(i32 %before)
  call void @int(i32 %value)
  ret void
}

; MARKS: [[PASSED]] = OpAccessChain {{.*}} %differing
define internal i32 @callee(i32 %same, i32 %differing) noinline {
  %first = call i32 @pick(i32 %same)
  %second = call i32 @pick(i32 %differing)
  %sum = add i32 %first, %second
  ret i32 %sum
}

; MARKS: [[STATED]] = OpAccessChain {{.*}} %stated
define void @by_call_and_marker() #4 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %stated = call i32 @llvm.spv.group.id.i32(i32 0)
  %sum = call i32 @callee(i32 %stated, i32 %id)
  %marked = call i32 @llvm.spv.resource.nonuniformindex(i32 %stated)
  %value = call i32 @pick(i32 %marked)
  call void @int_at(i32 %sum, i32 %value)
  ret void
}

; A test of the thread id further up does not part the invocations that pass it.
define void @uniform() #4 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_inside = icmp ult i32 %id, 3
  br i1 %is_inside, label %inside, label %done
inside:
  %pushed = load i32, ptr addrspace(13) @constants
  %is_set = icmp ne i32 %pushed, 0
  br i1 %is_set, label %look_up, label %join
look_up:
  %place = getelementptr [2 x i32], ptr addrspace(10) @table, i32 0, i32 %pushed
  %listed = load i32, ptr addrspace(10) %place
  %loaded = call i32 @pick(i32 %listed)
  br label %join
join:
  %index = phi i32 [ 0, %inside ], [ %loaded, %look_up ]
  %value = call i32 @pick(i32 %index)
  call void @int_at(i32 %id, i32 %value)
  br label %done
done:
  ret void
}

; Invocations leave a loop together if none of its branches differs.
define void @uniform_exit() #4 {
entry:
  %last = load i32, ptr addrspace(13) @constants
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  %goes_on = icmp ult i32 %next, %last
  br i1 %goes_on, label %loop, label %after
after:
  %value = call i32 @pick(i32 %count)
  call void @int(i32 %value)
  ret void
}

; LAUNCH: entry=by_push push=i32:1,20,21,22,300,400,500,600 0=out:i32:4
; CHECK: by_push[0]: 341 442 543 641
; MARKS-LABEL: %by_push = OpFunction
; MARKS-NOT: OpAccessChain %_ptr_PushConstant{{.*}} %{{(id_[0-9]+|third_?[0-9]*|[0-9]+)}}{{( |$)}}
define void @by_push() #4 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %third = urem i32 %id, 3
  %element = getelementptr %Constants, ptr addrspace(13) @constants, i32 0, i32 1, i32 %third
  %word = getelementptr i32, ptr addrspace(13) getelementptr (i8, ptr addrspace(13) @constants, i32 16), i32 %id
  %small = load i32, ptr addrspace(13) %element
  %large = load i32, ptr addrspace(13) %word
  %sum = add i32 %small, %large
  %value = add i32 %sum, 21
  call void @int_at(i32 %id, i32 %value)
  ret void
}
