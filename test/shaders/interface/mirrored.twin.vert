#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out float height;

void main() {
  height = position.y;
  gl_Position = vec4(position.x, -position.y * (position.z > 0.5 ? 1.0 : 0.5), 0.5, 1);
}
