#version 450
// Depth comparisons, and a depth texture that is also measured and fetched from.
layout(binding = 0) uniform sampler2DShadow sun;
layout(binding = 1) uniform sampler2DArrayShadow cascades;
layout(binding = 2) uniform samplerCubeShadow lamp;
layout(binding = 3) uniform texture2D depth;
layout(binding = 4) uniform samplerShadow compare;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 color[3];

void main() {
  float reference = abs(at.z);
  color[0] = vec4(textureLod(sun, vec3(at.xy, reference), 0.0), textureProjLod(sun, vec4(at.xy, reference, 2.0), 0.0),
                  textureGrad(cascades, vec4(at.xy, 1.0, reference), vec2(0), vec2(0)), texture(lamp, vec4(1, 0.2, 0.3, reference)));
  color[1] = textureGatherOffset(sun, at.xy, reference, ivec2(1, 1));
  color[2] = vec4(textureLod(sampler2DShadow(depth, compare), vec3(at.xy, reference), 0.0),
                  texelFetch(sampler2D(depth, compare), ivec2(gl_FragCoord.xy) / 4, 0).r, textureSize(sun, 0));
}
