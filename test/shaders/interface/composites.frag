#version 450
// Blocks with mixed interpolation, an input that is never read, and the fragment built-ins.
layout(location = 0) in Block { noperspective vec2 screen; flat uvec3 ids; centroid mat2 turn; } block;
layout(location = 5) in vec3 unused;
layout(location = 0) out vec4 color;
layout(location = 1) out ivec4 numbers;

void main() {
  color = vec4(block.turn * block.screen, gl_FragCoord.zw);
  numbers = ivec4(block.ids.zx, gl_FrontFacing ? 1 : -1, gl_SampleMaskIn[0]);
  gl_FragDepth = 0.25 + 0.1 * block.screen.x;
  gl_SampleMask[0] = int(gl_FragCoord.x) & 3;
}
