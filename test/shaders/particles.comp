// Row-major matrices, push constants, an override, workgroup memory and a storage image.
#version 450
layout(local_size_x = 8) in;

struct Particle {
  vec3 position;
  int age;
  vec2 drift;
};

layout(constant_id = 4) const int kLifetime = 5;
layout(push_constant) uniform Step { float seconds; uint count; } step;
layout(set = 0, binding = 0, std140) uniform Field { layout(row_major) mat3 turn; float weights[4]; } field;
layout(set = 0, binding = 2, std430) buffer Particles { uint moved; Particle items[]; } particles;
layout(set = 1, binding = 0, rgba32f) writeonly uniform image2D trail;

shared vec3 positions[8];

void main() {
  uint index = gl_GlobalInvocationID.x;
  Particle particle = particles.items[index];
  positions[gl_LocalInvocationIndex] = particle.position;
  barrier();
  for (uint i = 0; i < min(step.count, 4); ++i)
    particle.position += field.turn * positions[(gl_LocalInvocationIndex + i) % 8] * field.weights[i] * step.seconds;
  particle.age = (particle.age - 3) % kLifetime;
  if (gl_GlobalInvocationID.y == 0) {
    particles.items[index] = particle;
    imageStore(trail, ivec2(index % 8, index / 8), vec4(particle.position, particle.drift.x));
    atomicAdd(particles.moved, 1);
  }
}
