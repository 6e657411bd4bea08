// Translated from SPIR-V by spirv-weave.
// panics and messages go to the zeroed storage buffer at @group(0) @binding(0)

struct ShaderLog {
  signature: u32,
  id: u32,
  capacity: u32,
  requested: atomic<u32>,
  overflows: array<atomic<u32>, 2>,
  reserved: array<array<u32, 6>, 1>,
  records: array<array<u32, 6>>,
}

@group(0) @binding(0) var<storage, read_write> shader_log: ShaderLog;

fn runtime_u32(value: u32) -> u32 { return value; }

fn log_record(site: u32, invocation: vec3<u32>, arguments: array<u32, 1>) {
  let v1 = ((2784361116u ^ site) * 16777619u) ^ invocation.x;
  let checksum = ((((((v1 * 16777619u) ^ invocation.y) * 16777619u) ^ invocation.z) * 16777619u) ^ arguments[0]) * 16777619u;
  let record = array<u32, 6>(site, invocation.x, invocation.y, invocation.z, arguments[0], checksum);
  let capacity = arrayLength(&shader_log.records);
  let requested = atomicLoad(&shader_log.requested);
  if requested < capacity {
    let ticket = atomicAdd(&shader_log.requested, 1u);
    if ticket == 0u {
      shader_log.signature = 21449815u;
      shader_log.id = 2784361116u;
      shader_log.capacity = capacity;
    }
    if ticket < capacity {
      shader_log.records[ticket] = record;
      return;
    }
  }
  let v2 = site * 2u;
  let earlier = atomicAdd(&shader_log.overflows[v2], 1u);
  if earlier == 4294967295u {
    _ = atomicAdd(&shader_log.overflows[v2 + 1u], 1u);
  }
  if earlier == 0u {
    shader_log.reserved[site] = record;
  }
}

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) global_id: vec3<u32>) {
  let v1 = runtime_u32(1u) < 4u;
  if !v1 {
    let v2 = array<u32, 1>(1u);
    log_record(0u, global_id, v2);
    return;
  }
}
