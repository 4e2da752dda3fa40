// Heavy computations, in what OpenCL C and HLSL have in common. INPUT(i) is one of SIZE floats.

static float mandelbrot(INPUTS uint id, uint rounds) {
  float cx = (float)(id % 64) / 128 - 0.5f, cy = (float)(id / 64) / 128 - 0.25f, x = 0, y = 0;
  uint turn = 0;
  for (; turn < 64 * rounds && x * x + y * y < 4; turn++) {
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  return x + (float)turn;
}

static float matrix_product(INPUTS uint id, uint rounds) {
  float sum = 0;
  for (uint round = 0; round < rounds; round++)
    for (uint k = 0; k < 64; k++) sum += INPUT(id / 64 * 64 + k) * INPUT(k * 64 + (id + round) % 64);
  return sum;
}

static float gravity(INPUTS uint id, uint rounds) {
  float4 own = {INPUT(id), INPUT((id + 1) % SIZE), INPUT((id + 2) % SIZE), 1}, pull = 0;
  for (uint i = 0; i < 16 * rounds; i++) {
    uint at = 4 * i % SIZE;
    float4 other = {INPUT(at), INPUT(at + 1), INPUT(at + 2), 0};
    float4 apart = other - own;
    float inverse = rsqrt(dot(apart, apart));
    pull += apart * (inverse * inverse * inverse * INPUT(at + 3));
  }
  return pull.x + pull.y + pull.z;
}

// It indexes a private array at run time.
static float histogram(INPUTS uint id, uint rounds) {
  uint counts[16], state = id + 1, best = 0;
  for (uint i = 0; i < 16; i++) counts[i] = (uint)INPUT(i);
  for (uint i = 0; i < 16 * rounds; i++) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    counts[state % 16] += state >> 28;
  }
  for (uint i = 0; i < 16; i++) best = counts[i] > counts[best] ? i : best;
  return (float)(counts[best] + best);
}

// The inputs are in order.
static float bisection(INPUTS uint id, uint rounds) {
  uint total = 0;
  for (uint round = 0; round < 2 * rounds; round++) {
    float wanted = (float)((id * 37 + round * 101) % SIZE);
    uint low = 0, high = SIZE;
    while (low < high) {
      uint middle = (low + high) / 2;
      if (INPUT(middle) < wanted)
        low = middle + 1;
      else
        high = middle;
    }
    total += low;
  }
  return (float)total;
}
