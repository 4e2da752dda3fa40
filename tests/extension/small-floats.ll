; Conversions of 4- and 8-bit floats, there and back.
; RUN: split-file %s %t
; RUN: llspv --ext=+all %t/published.ll -o %t/published.spv && spirv-val %t/published.spv
; RUN: llspv --emit=spvasm %t/published.spv -o - | FileCheck %s --check-prefix=PUBLISHED
; RUN: llspv %t/published.spv --emit=ll -o - | opt -S | FileCheck %s --check-prefix=PUBLISHED-BACK
; RUN: llspv --ext=+all %t/drafts.ll -o %t/drafts.spv
; RUN: llspv --emit=spvasm %t/drafts.spv -o - | FileCheck %s --check-prefix=DRAFTS
; RUN: llspv %t/drafts.spv --emit=ll -o - | opt -S | FileCheck %s --check-prefix=DRAFTS-BACK
; RUN: not llspv %t/published.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: not llspv --ext=+all %t/bad.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=BAD

; PUBLISHED: OpDecorate [[CLAMPED:%[0-9]+]] SaturatedToLargestFloat8NormalConversionEXT
; PUBLISHED-DAG: [[E4M3:%[0-9]+]] = OpTypeFloat 8 Float8E4M3EXT
; PUBLISHED-DAG: [[E5M2:%[0-9]+]] = OpTypeFloat 8 Float8E5M2EXT
; PUBLISHED-DAG: [[FOUR:%[0-9]+]] = OpTypeVector [[E5M2]] 4
; PUBLISHED: [[CLAMPED]] = OpFConvert [[E4M3]]
; PUBLISHED-NEXT: OpBitcast %{{[0-9]+}} [[CLAMPED]]
; PUBLISHED: [[UNPACKED:%[0-9]+]] = OpBitcast [[FOUR]]
; PUBLISHED-NEXT: OpFConvert %{{[0-9]+}} [[UNPACKED]]
; PUBLISHED-BACK: call spir_func i8 @_Z43__builtin_spirv_ClampConvertFP16ToE4M3INTELDh(half %x)
; PUBLISHED-BACK: [[BYTES:%[0-9]+]] = bitcast i32 %packed to <4 x i8>
; PUBLISHED-BACK: call spir_func <4 x half> @_Z36__builtin_spirv_ConvertE5M2ToFP16EXTDv4_c(<4 x i8> [[BYTES]])

; DRAFTS-DAG: [[INTEL:%[0-9]+]] = OpTypeFloat 4 Float4E2M1INTEL
; DRAFTS-DAG: [[EXT:%[0-9]+]] = OpTypeFloat 4 Float4E2M1EXT
; DRAFTS: OpStochasticRoundFToFINTEL [[INTEL]]
; DRAFTS: OpBitcast [[EXT]]
; DRAFTS: OpClampConvertFToSINTEL
; DRAFTS: OpConvertSToF
; DRAFTS-BACK: call spir_func i4 @_Z46__builtin_spirv_StochasticRoundFP16ToE2M1INTELDhi(half %x, i32 7)
; DRAFTS-BACK: call spir_func half @_Z36__builtin_spirv_ConvertE2M1ToFP16EXTi(i4
; DRAFTS-BACK: call spir_func i4 @_Z43__builtin_spirv_ClampConvertFP16ToInt4INTELDh(half
; DRAFTS-BACK: call spir_func i8 @_Z38__builtin_spirv_ConvertInt4ToE4M3INTELi(i4

; A stochastic rounding takes whichever encoding of E2M1 is allowed.
; RUN: llspv --ext=+all,-SPV_INTEL_float4 %t/packed.ll -o %t/packed.spv
; RUN: llspv --emit=spvasm %t/packed.spv -o - | FileCheck %s --check-prefix=PACKED
; RUN: llspv %t/packed.spv --emit=ll -o - | opt -S | FileCheck %s --check-prefix=PACKED-BACK
; PACKED: OpTypeFloat 4 Float4E2M1EXT
; PACKED: OpStochasticRoundFToFINTEL
; PACKED: OpSConvert
; PACKED-BACK: call spir_func <4 x i4> @_Z46__builtin_spirv_StochasticRoundBF16ToE2M1INTELDv4_DF16biPi(
; PACKED-BACK: sext <4 x i4> {{%.*}} to <4 x i8>

; MISSING: needs the extension SPV_EXT_float8
; BAD: the types of the call do not hold FP16 and E4M3 values

;--- published.ll
define i8 @narrow(half %x) {
  %y = call i8 @__builtin_spirv_ClampConvertFP16ToE4M3INTEL(half %x)
  ret i8 %y
}
define <4 x half> @widen(i32 %packed) {
  %y = call <4 x half> @_Z36__builtin_spirv_ConvertE5M2ToFP16EXTi(i32 %packed)
  ret <4 x half> %y
}
declare i8 @__builtin_spirv_ClampConvertFP16ToE4M3INTEL(half)
declare <4 x half> @_Z36__builtin_spirv_ConvertE5M2ToFP16EXTi(i32)
;--- drafts.ll
define i8 @chain(half %x) {
  %a = call i4 @__builtin_spirv_StochasticRoundFP16ToE2M1INTEL(half %x, i32 7)
  %b = call half @__builtin_spirv_ConvertE2M1ToFP16EXT(i4 %a)
  %c = call i4 @__builtin_spirv_ClampConvertFP16ToInt4INTEL(half %b)
  %d = call i8 @__builtin_spirv_ConvertInt4ToE4M3INTEL(i4 %c)
  ret i8 %d
}
declare i4 @__builtin_spirv_StochasticRoundFP16ToE2M1INTEL(half, i32)
declare half @__builtin_spirv_ConvertE2M1ToFP16EXT(i4)
declare i4 @__builtin_spirv_ClampConvertFP16ToInt4INTEL(half)
declare i8 @__builtin_spirv_ConvertInt4ToE4M3INTEL(i4)
;--- packed.ll
define <4 x i8> @f(<4 x bfloat> %x, ptr %seed) {
  %a = call <2 x i8> @__builtin_spirv_StochasticRoundBF16ToE2M1INTEL(<4 x bfloat> %x, i32 7, ptr %seed)
  %b = call <4 x i8> @__builtin_spirv_ConvertInt4ToInt8INTEL(<2 x i8> %a)
  ret <4 x i8> %b
}
declare <2 x i8> @__builtin_spirv_StochasticRoundBF16ToE2M1INTEL(<4 x bfloat>, i32, ptr)
declare <4 x i8> @__builtin_spirv_ConvertInt4ToInt8INTEL(<2 x i8>)
;--- bad.ll
define i16 @f(half %x) {
  %y = call i16 @__builtin_spirv_ConvertFP16ToE4M3EXT(half %x)
  ret i16 %y
}
declare i16 @__builtin_spirv_ConvertFP16ToE4M3EXT(half)
