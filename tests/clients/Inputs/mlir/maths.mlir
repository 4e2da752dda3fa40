// The dialects math and complex. Each result is rounded, since a device's maths may differ in the last bits.
func.func private @mix(%hash: i32, %value: f32) -> i32 {
  %scale = arith.constant 16.0 : f32
  %bias = arith.constant 0.3 : f32
  %factor = arith.constant 31 : i32
  %scaled = math.fma %value, %scale, %bias : f32
  %floor = math.floor %scaled : f32
  %whole = arith.fptosi %floor : f32 to i32
  %spread = arith.muli %hash, %factor : i32
  %sum = arith.addi %spread, %whole : i32
  return %sum : i32
}

func.func @program(%id: i32, %n: i32) -> i32 {
  %step = arith.constant 0.17 : f32
  %three = arith.constant 3 : i32
  %count = arith.sitofp %id : i32 to f32
  %x = math.fma %count, %step, %step : f32
  %y = arith.sitofp %n : i32 to f32

  %sin = math.sin %x : f32
  %exp = math.expm1 %x : f32
  %log = math.log1p %x : f32
  %tanh = math.tanh %x : f32
  %root = math.rsqrt %x : f32
  %power = math.powf %x, %sin : f32
  %cube = math.fpowi %x, %three : f32, i32
  %angle = math.atan2 %sin, %x : f32
  %even = math.roundeven %cube : f32
  %rest = arith.remf %y, %x : f32
  %narrow = arith.truncf %x : f32 to f16
  %narrow_square = arith.mulf %narrow, %narrow : f16
  %square = arith.extf %narrow_square : f16 to f32
  %z = complex.create %x, %sin : complex<f32>
  %w = complex.create %y, %cube : complex<f32>
  %quotient = complex.div %w, %z : complex<f32>
  %turned = complex.exp %z : complex<f32>
  %product = complex.mul %quotient, %turned : complex<f32>
  %imaginary = complex.im %product : complex<f32>
  %length = complex.abs %w : complex<f32>
  %results = vector.from_elements %sin, %exp, %log, %tanh, %root, %power, %cube, %angle, %even, %rest, %square, %imaginary,
      %length : vector<13xf32>

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c13 = arith.constant 13 : index
  %zeros = math.ctlz %id : i32
  %hash = scf.for %i = %c0 to %c13 step %c1 iter_args(%before = %zeros) -> i32 {
    %value = vector.extract %results[%i] : f32 from vector<13xf32>
    %after = func.call @mix(%before, %value) : (i32, f32) -> i32
    scf.yield %after : i32
  }
  return %hash : i32
}
