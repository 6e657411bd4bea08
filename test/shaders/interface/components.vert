#version 450
// Variables that share a location.
layout(location = 0, component = 0) in vec2 xy;
layout(location = 0, component = 3) in float w;
layout(location = 0, component = 1) out vec3 tail;
layout(location = 0, component = 0) out float head;
layout(location = 1, component = 1) flat out int second[2];
layout(location = 1, component = 0) flat out int first[2];

void main() {
  head = w;
  tail = vec3(xy, 3);
  first = int[](1, 2);
  second = int[](3, gl_InstanceIndex);
  gl_Position = vec4(xy, 0.5, 1);
}
