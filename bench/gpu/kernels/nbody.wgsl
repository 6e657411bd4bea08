// The n-body kernel of the examples, written directly in WGSL by a model.
struct Particle { position: vec4f, velocity: vec4f }
struct Parameters { step: f32, count: u32, gravity: f32, power: f32, soften: f32 }

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> p: Parameters;
var<workgroup> tile: array<vec4f, 512>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(global_invocation_id) id: vec3u) {
  let alive = id.x < p.count && id.x < arrayLength(&particles);
  let position = particles[id.x].position.xyz;
  var pull = vec3f();
  for (var i = 0u; i < p.count; i += 512u) {
    if alive {
      if i + lane < p.count { tile[lane] = particles[i + lane].position; } else { tile[lane] = vec4f(); }
    }
    workgroupBarrier();
    if alive {
      for (var j = 0u; j < 256u; j++) {
        let other = tile[j];
        let way = other.xyz - position;
        pull += p.gravity * way * other.w / pow(dot(way, way) + p.soften, p.power * 0.5);
      }
    }
    workgroupBarrier();
  }
  if alive {
    var velocity = particles[id.x].velocity + vec4f(pull * p.step, 0.1 * p.step);
    if velocity.w > 1.0 { velocity.w -= 1.0; }
    particles[id.x].velocity = velocity;
  }
}
