// A tiled matrix product, written directly in WGSL by a model. It has no bounds checks but WebGPU's own.
// The benchmark declares the tile, M x K x N, and the side of the square that one invocation computes, SIDE.
struct Parameters {
  alpha: f32, beta: f32, m: u32, k: u32, n: u32,
  a_row: u32, a_column: u32, b_row: u32, b_column: u32, c_row: u32, c_column: u32,
}

@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@group(1) @binding(0) var<uniform> p: Parameters;
var<workgroup> a_tile: array<array<f32, M + 1>, K>;
var<workgroup> b_tile: array<array<f32, K + 1>, N>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let columns = (p.n + N - 1) / N;
  let top = group.x / columns * M;
  let left = group.x % columns * N;
  let y = lane / (N / SIDE);
  let x = lane % (N / SIDE);
  var sums: array<array<f32, SIDE>, SIDE>;
  for (var start = 0u; start < p.k; start += K) {
    for (var i = 0u; i < M * K / 256; i++) {
      let row = lane % M;
      let k = lane / M + i * (256 / M);
      var value = 0.0;
      if top + row < p.m && start + k < p.k { value = a[(top + row) * p.a_row + (start + k) * p.a_column]; }
      a_tile[k][row] = value;
    }
    for (var i = 0u; i < N * K / 256; i++) {
      let column = lane % N;
      let k = lane / N + i * (256 / N);
      var value = 0.0;
      if left + column < p.n && start + k < p.k { value = b[(start + k) * p.b_row + (left + column) * p.b_column]; }
      b_tile[column][k] = value;
    }
    workgroupBarrier();
    for (var k = 0u; k < K; k++) {
      for (var i = 0u; i < SIDE; i++) {
        for (var j = 0u; j < SIDE; j++) {
          sums[i][j] += a_tile[k][y + i * (M / SIDE)] * b_tile[x + j * (N / SIDE)][k];
        }
      }
    }
    workgroupBarrier();
  }
  for (var i = 0u; i < SIDE; i++) {
    for (var j = 0u; j < SIDE; j++) {
      let row = top + y + i * (M / SIDE);
      let column = left + x + j * (N / SIDE);
      if row < p.m && column < p.n {
        let at = row * p.c_row + column * p.c_column;
        c[at] = p.alpha * sums[i][j] + p.beta * c[at];
      }
    }
  }
}
