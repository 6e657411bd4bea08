#version 450
// Storage images of each shape and access.
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0, r32f) uniform image2D both;
layout(binding = 1, rgba32i) readonly uniform iimage2DArray source;
layout(binding = 2, rg32ui) writeonly uniform uimage3D volume;
layout(binding = 3, rgba32f) writeonly uniform image1D row;

void main() {
  ivec2 at = ivec2(gl_LocalInvocationID.xy);
  ivec4 value = imageLoad(source, ivec3(at, 1));
  if (gl_WorkGroupID != uvec3(0))
    return;
  imageStore(both, at, imageLoad(both, at) * 2.0 + vec4(imageSize(source).z));
  imageStore(volume, ivec3(at, 3), uvec4(value - imageSize(volume).xyzz));
  if (at.y == 0)
    imageStore(row, at.x, vec4(value) + imageSize(row));
}
