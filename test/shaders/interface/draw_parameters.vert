#version 460
// Where the draw starts.
layout(location = 0) in vec4 position;
layout(location = 0) flat out ivec3 numbers;

void main() {
  numbers = ivec3(gl_VertexIndex - gl_BaseVertex, gl_InstanceIndex - gl_BaseInstance, gl_DrawID + 4);
  gl_Position = vec4(position.xy, 0.5, 1);
}
