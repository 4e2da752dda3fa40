; A shader's interfaces and wave operations give the same values with real halves and doubles as with emulated ones,
; also where the integers that stand for those are emulated in turn.
; REQUIRES: spirv-tools, vulkan
; RUN: llspv %s -o %t.real.spv && run-vulkan %t.real.spv script=%s | FileCheck %s
; RUN: llspv --avoid-capability=Float16,Float64 %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: llspv --avoid-capability=Float16,Float64,Int8,Int16,Int64 %s -o %t.words.spv
; RUN: spirv-val --target-env vulkan1.3 %t.words.spv && run-vulkan %t.words.spv script=%s | FileCheck %s
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Constants = type { half, <2 x double> }
@constants = external addrspace(13) global %Constants
@shared = internal addrspace(3) global double undef

define internal ptr addrspace(11) @output(i32 %index) {
  %buffer = call target("spirv.VulkanBuffer", [0 x double], 12, 1)
      @llvm.spv.resource.handlefrombinding.doubles(i32 0, i32 0, i32 1, i32 0, ptr null)
  %at = call ptr addrspace(11)
      @llvm.spv.resource.getpointer.doubles(target("spirv.VulkanBuffer", [0 x double], 12, 1) %buffer, i32 %index)
  ret ptr addrspace(11) %at
}

define internal void @put(i32 %row, i32 %column, double %x) {
  %start = mul i32 %row, 4
  %index = add i32 %start, %column
  %at = call ptr addrspace(11) @output(i32 %index)
  store double %x, ptr addrspace(11) %at
  ret void
}

; LAUNCH: entry=memory 0=out:f64:3 1=inout:x16:3c00,4000,4200,4400 push=x64:3800,0 push=f64:0.25,8
; CHECK: memory[0]: 0.5 8 0.25
; CHECK: memory[1]: 3c00 3c00 4200 4400
define void @memory() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %constants = load %Constants, ptr addrspace(13) @constants
  %small = extractvalue %Constants %constants, 0
  %pair = extractvalue %Constants %constants, 1
  %first = extractelement <2 x double> %pair, i32 0
  %second = extractelement <2 x double> %pair, i32 1
  %wide = fpext half %small to double
  store volatile double %first, ptr addrspace(3) @shared
  %again = load volatile double, ptr addrspace(3) @shared
  call void @put(i32 0, i32 0, double %wide)
  call void @put(i32 0, i32 1, double %second)
  call void @put(i32 0, i32 2, double %again)
  %buffer = call target("spirv.VulkanBuffer", [0 x half], 12, 1)
      @llvm.spv.resource.handlefrombinding.halves(i32 0, i32 1, i32 1, i32 0, ptr null)
  %at = call ptr addrspace(11)
      @llvm.spv.resource.getpointer.halves(target("spirv.VulkanBuffer", [0 x half], 12, 1) %buffer, i32 1)
  %old = load half, ptr addrspace(11) %at
  %new = fmul half %old, %small
  store half %new, ptr addrspace(11) %at
  ret void
}

; The second invocation takes no part.
; LAUNCH: entry=waves 0=inout:f64:0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
; CHECK: waves[0]: 6.5 1 3.5 0.5 0 0 0 0 6.5 0.5 3.5 0.5 6.5 1.25 3.5 0.5
define void @waves() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %is_idle = icmp eq i32 %id, 1
  br i1 %is_idle, label %done, label %work
work:
  %whole = uitofp i32 %id to double
  %x = fadd double %whole, 0.5
  %sum = call double @llvm.spv.wave.reduce.sum.f64(double %x)
  %product = call double @llvm.spv.wave.prefix.product.f64(double %x)
  %small = fptrunc double %x to half
  %most = call half @llvm.spv.wave.reduce.max.f16(half %small)
  %wide = fpext half %most to double
  %first = call double @llvm.spv.wave.readlane.f64(double %x, i32 0)
  call void @put(i32 %id, i32 0, double %sum)
  call void @put(i32 %id, i32 1, double %product)
  call void @put(i32 %id, i32 2, double %wide)
  call void @put(i32 %id, i32 3, double %first)
  br label %done
done:
  ret void
}

; The two zeros are equal.
; LAUNCH: entry=votes 0=inout:f64:0,-0,1,-1
; CHECK: votes[0]: 1 1 0 0
define void @votes() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  call void @vote(i32 %id)
  %later = add i32 %id, 2
  call void @vote(i32 %later)
  ret void
}

define internal void @vote(i32 %index) {
  %at = call ptr addrspace(11) @output(i32 %index)
  %x = load double, ptr addrspace(11) %at
  %agree = call i1 @llvm.spv.wave.all.equal.f64(double %x)
  %r = uitofp i1 %agree to double
  store double %r, ptr addrspace(11) %at
  ret void
}

; LAUNCH: entry=texels 0=out:f64:1 2=rwtexels:r:inout:f32:1.5 3=image:2d:1,1:r:in:f32:0.75
; CHECK: texels[0]: 0.75
; CHECK: texels[2]: 2.25
define void @texels() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %texture = call target("spirv.Image", half, 1, 2, 0, 0, 1, 0)
      @llvm.spv.resource.handlefrombinding.texture(i32 0, i32 3, i32 1, i32 0, ptr null)
  %fetched = call half @llvm.spv.resource.load.level.f16(target("spirv.Image", half, 1, 2, 0, 0, 1, 0) %texture,
      <2 x i32> zeroinitializer, i32 0, <2 x i32> zeroinitializer)
  %wide = fpext half %fetched to double
  call void @put(i32 0, i32 0, double %wide)
  %image = call target("spirv.Image", half, 5, 2, 0, 0, 2, 0)
      @llvm.spv.resource.handlefrombinding.texels(i32 0, i32 2, i32 1, i32 0, ptr null)
  %at = call ptr addrspace(11)
      @llvm.spv.resource.getpointer.texels(target("spirv.Image", half, 5, 2, 0, 0, 2, 0) %image, i32 0)
  %old = load half, ptr addrspace(11) %at
  %new = fadd half %old, %fetched
  store half %new, ptr addrspace(11) %at
  ret void
}
