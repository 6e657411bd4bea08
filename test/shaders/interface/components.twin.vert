#version 450
layout(location = 0) in vec4 attribute0;
layout(location = 0) out vec4 whole;
layout(location = 1) flat out ivec2 pairs[2];

void main() {
  whole = vec4(attribute0.w, attribute0.xy, 3);
  pairs = ivec2[](ivec2(1, 3), ivec2(2, gl_InstanceIndex));
  gl_Position = vec4(attribute0.xy, 0.5, 1);
}
