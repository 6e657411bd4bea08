#version 450
#extension GL_KHR_shader_subgroup_ballot : require
// The masks of an invocation in its subgroup.
layout(local_size_x = 16) in;
layout(binding = 0) writeonly buffer Results { uvec4 results[16][5]; };

void main() {
  results[gl_LocalInvocationIndex] =
      uvec4[](gl_SubgroupEqMask, gl_SubgroupLtMask, gl_SubgroupLeMask, gl_SubgroupGtMask, gl_SubgroupGeMask);
}
