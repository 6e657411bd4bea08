#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint kBias = 3;
struct Pair { uint a; float b[2]; };
layout(binding = 0) buffer Data { uint values[]; } data;

uint scale(uint x) {
  uint y = x * (kBias + 1);
  return y + 1;
}

void main() {
  Pair p;
  p.a = scale(data.values[0]);
  if (p.a > 2) {
    uint inner = p.a + 4;
    p.b[inner & 1] = float(inner);
    data.values[1] = uint(p.b[inner & 1]);
  }
  data.values[2] = scale(p.a);
}
