// Translated from SPIR-V by spirv-weave.

enable wgpu_ray_query;

struct Result {
  distance: f32,
}

@group(0) @binding(0) var<storage, read_write> result: Result;
@group(0) @binding(1) var scene: acceleration_structure;

@compute @workgroup_size(1)
fn main() {
  var ray_t_min = 0.5f;
  var traversal_ended = false;
  var committed_t = 100.0f;
  var query: ray_query;
  rayQueryInitialize(&query, scene, RayDesc(0u, 255u, 0.5f, 100.0f, vec3<f32>(0.0f), vec3<f32>(1.0f)));
  loop {
    let v1 = rayQueryProceed(&query);
    traversal_ended = !v1;
    if !v1 {
      break;
    }
    let v2 = u32(rayQueryGetCandidateIntersection(&query).kind == 3);
    let v3 = v2 == 1u;
    var v4 = v3;
    if v3 {
      let v5 = rayQueryGetCommittedIntersection(&query).t;
      v4 = select(committed_t, v5, traversal_ended) > 7.0f;
    }
    if v4 {
      committed_t = 7.0f;
      rayQueryGenerateIntersection(&query, 7.0f);
    }
  }
  result.distance = ray_t_min;
}
