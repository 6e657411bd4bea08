// Translated from SPIR-V by spirv-weave.

enable wgpu_ray_query;

struct Result {
  distance: f32,
}

@group(0) @binding(0) var<storage, read_write> result: Result;
@group(0) @binding(1) var scene: acceleration_structure;

@compute @workgroup_size(1)
fn main() {
  var committed_t: f32;
  var traversal_ended: bool;
  var ray_t_min: f32;
  var query: ray_query;
  ray_t_min = 0.5f;
  traversal_ended = false;
  committed_t = 100.0f;
  rayQueryInitialize(&query, scene, RayDesc(0u, 255u, 0.5f, 100.0f, vec3<f32>(0.0f), vec3<f32>(1.0f)));
  loop {
    let v30 = rayQueryProceed(&query);
    traversal_ended = !v30;
    if !v30 {
      break;
    }
    let v34 = u32(rayQueryGetCandidateIntersection(&query).kind == 3);
    let v36 = v34 == 1u;
    var v44 = v36;
    if v36 {
      let v61 = rayQueryGetCommittedIntersection(&query).t;
      v44 = select(committed_t, v61, traversal_ended) > 7.0f;
    }
    if v44 {
      committed_t = 7.0f;
      rayQueryGenerateIntersection(&query, 7.0f);
    }
  }
  result.distance = ray_t_min;
}
