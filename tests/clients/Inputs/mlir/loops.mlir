// The dialects scf, memref and arith: loops that carry values, views with strides, and memrefs of a size that varies.
memref.global "private" constant @weights : memref<3x3xi16> = dense<[[1, -2, 1], [4, 8, -4], [3, 2, 7]]>

func.func private @convolve(%image: memref<?x?xi32, strided<[?, ?], offset: ?>>) -> (i32, i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %weights = memref.get_global @weights : memref<3x3xi16>
  %rows = memref.dim %image, %c0 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %sum = scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %c3) step (%c1, %c1) init (%zero) -> i32 {
    %pixel = memref.load %image[%i, %j] : memref<?x?xi32, strided<[?, ?], offset: ?>>
    %narrow = memref.load %weights[%i, %j] : memref<3x3xi16>
    %weight = arith.extsi %narrow : i16 to i32
    %product = arith.muli %pixel, %weight : i32
    scf.reduce(%product : i32) {
    ^bb0(%a: i32, %b: i32):
      %both = arith.addi %a, %b : i32
      scf.reduce.return %both : i32
    }
  }
  %is_negative = arith.cmpi slt, %sum, %zero : i32
  return %sum, %is_negative : i32, i1
}

func.func @program(%id: i32, %n: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %image = memref.alloca() : memref<8x8xi32>
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %place = affine.apply affine_map<(i, j) -> ((i * 13 + j * 7) mod 11 - j floordiv 2)>(%i, %j)
      %number = arith.index_cast %place : index to i32
      %pixel = arith.subi %number, %id : i32
      affine.store %pixel, %image[%i, %j] : memref<8x8xi32>
    }
  }
  %index = arith.index_cast %id : i32 to index
  %corner = arith.remui %index, %c3 : index
  %old = memref.atomic_rmw maxs %n, %image[%corner, %corner] : (i32, memref<8x8xi32>) -> i32
  %copy = memref.alloca() : memref<8x8xi32>
  memref.copy %image, %copy : memref<8x8xi32> to memref<8x8xi32>
  %rows = arith.maxui %corner, %c2 : index
  %view = memref.subview %copy[%corner, %corner] [%rows, %c3] [%c2, %c2]
      : memref<8x8xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %sum, %is_negative = func.call @convolve(%view) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> (i32, i1)

  %start = arith.addi %id, %n : i32
  %last, %steps = scf.while (%x = %start, %count = %old) : (i32, i32) -> (i32, i32) {
    %goes_on = arith.cmpi ne, %x, %one : i32
    scf.condition(%goes_on) %x, %count : i32, i32
  } do {
  ^bb0(%x: i32, %count: i32):
    %is_odd = arith.trunci %x : i32 to i1
    %next = scf.if %is_odd -> i32 {
      %triple = arith.muli %x, %three : i32
      %even = arith.addi %triple, %one : i32
      scf.yield %even : i32
    } else {
      %half = arith.shrui %x, %one : i32
      scf.yield %half : i32
    }
    %more = arith.addi %count, %one : i32
    scf.yield %next, %more : i32, i32
  }
  %scaled = scf.index_switch %corner -> i32
  case 0 {
    %floor = arith.floordivsi %sum, %n : i32
    scf.yield %floor : i32
  }
  case 1 {
    %low, %high = arith.mului_extended %sum, %steps : i32
    scf.yield %high : i32
  }
  default {
    %chosen = arith.select %is_negative, %sum, %n : i32
    scf.yield %chosen : i32
  }
  %shifted = arith.shli %scaled, %n : i32
  %result = arith.addi %shifted, %steps : i32
  return %result : i32
}
