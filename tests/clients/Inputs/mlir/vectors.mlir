// The dialect vector: two dimensions, odd lengths, masks, gathers, contractions and reductions.
memref.global "private" constant @table : memref<13xf32> = dense<[3.0, -1.0, 4.0, 1.5, -5.0, 9.0, 2.0, 6.5, 5.0, -3.0, 5.5, 8.0, 7.0]>

func.func @program(%id: i32, %n: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.5 : f32
  %index = arith.index_cast %id : i32 to index
  %table = memref.get_global @table : memref<13xf32>
  %flat = vector.transfer_read %table[%index], %pad : memref<13xf32>, vector<15xf32>
  %a = vector.shape_cast %flat : vector<15xf32> to vector<3x5xf32>
  %b = vector.transpose %a, [1, 0] : vector<3x5xf32> to vector<5x3xf32>
  %real = arith.sitofp %n : i32 to f32
  %start = vector.broadcast %real : f32 to vector<3x3xf32>
  %product = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %b, %start : vector<3x5xf32>, vector<5x3xf32> into vector<3x3xf32>
  %nine = vector.shape_cast %product : vector<3x3xf32> to vector<9xf32>

  %mask = vector.create_mask %index : vector<9xi1>
  %places = arith.constant dense<[12, 0, 7, 7, 3, 9, 1, 4, 11]> : vector<9xi32>
  %gathered = vector.gather %table[%c0][%places], %mask, %nine
      : memref<13xf32>, vector<9xi32>, vector<9xi1>, vector<9xf32> into vector<9xf32>
  %buffer = memref.alloca() : memref<9xf32>
  vector.store %nine, %buffer[%c0] : memref<9xf32>, vector<9xf32>
  %is_larger = arith.cmpf ogt, %gathered, %nine : vector<9xf32>
  %kept = arith.xori %is_larger, %mask : vector<9xi1>
  vector.compressstore %buffer[%c0], %kept, %gathered : memref<9xf32>, vector<9xi1>, vector<9xf32>
  %packed = vector.load %buffer[%c0] : memref<9xf32>, vector<9xf32>
  %fused = vector.fma %packed, %gathered, %nine : vector<9xf32>
  %largest = vector.reduction <maximumf>, %fused : vector<9xf32> into f32

  %eight = vector.shuffle %fused, %packed [8, 1, 9, 3, 12, 5, 17, 0] : vector<9xf32>, vector<9xf32>
  %halves = arith.truncf %eight : vector<8xf32> to vector<8xf16>
  %bytes = vector.bitcast %halves : vector<8xf16> to vector<16xi8>
  %nibbles = arith.trunci %bytes : vector<16xi8> to vector<16xi4>
  %words = vector.bitcast %nibbles : vector<16xi4> to vector<2xi32>
  %byte = vector.extract %bytes[%index] : i8 from vector<16xi8>
  %wide_byte = arith.extsi %byte : i8 to i32
  %mixed = vector.reduction <xor>, %words, %wide_byte : vector<2xi32> into i32
  %bits = arith.bitcast %largest : f32 to i32
  %result = arith.addi %mixed, %bits : i32
  return %result : i32
}
