#version 450
// For --flip-y: there are two ways out, and the shader reads Position back.
layout(location = 0) in vec4 position;
layout(location = 0) out float height;

void main() {
  gl_Position = vec4(position.xy, 0.5, 1);
  height = gl_Position.y;
  if (position.z > 0.5)
    return;
  gl_Position.y *= 0.5;
}
