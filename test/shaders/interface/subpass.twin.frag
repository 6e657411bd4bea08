#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform texture2D albedo;
layout(location = 0) out vec4 color;

void main() { color = gl_FragCoord.y < 8.0 ? texelFetch(albedo, ivec2(gl_FragCoord.xy), 0) : vec4(0); }
