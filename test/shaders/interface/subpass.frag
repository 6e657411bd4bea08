#version 450
// A subpass input.
layout(binding = 0, input_attachment_index = 2) uniform subpassInput albedo;
layout(location = 0) out vec4 color;

void main() { color = gl_FragCoord.y < 8.0 ? subpassLoad(albedo) : vec4(0); }
