#version 450
// A sampler at its texture's binding, as HLSL's registers give, and two names for one texture.
layout(binding = 0) uniform texture2D first;
layout(binding = 0) uniform texture2D again;
layout(binding = 0) uniform sampler state;
layout(binding = 1) uniform sampler2D combined;
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;

void main() {
  color = texture(sampler2D(first, state), at) - texture(sampler2D(again, state), at.yx) * texture(combined, at);
}
