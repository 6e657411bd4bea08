#version 450
// Matrices, arrays and blocks as stage variables, signed built-ins, and inputs that a callee reads.
layout(location = 0) in vec4 position;
layout(location = 1) in mat3x2 frame;
layout(location = 4) in ivec2 tags[2];
struct Pair { float weight; vec2 offsets[2]; };
layout(location = 0) out Block { mat2 turn; flat int tag; layout(location = 5) Pair pair; } block;
out gl_PerVertex { invariant vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; };

int tag() { return tags[gl_VertexIndex & 1].y - gl_InstanceIndex; }

void main() {
  block.turn = mat2(frame[2], frame[gl_InstanceIndex]);
  block.tag = tag() + tags[0].x;
  block.pair = Pair(position.z, vec2[](frame[0], position.yx));
  gl_Position = vec4(position.xy, 0.5, 1);
  gl_PointSize = 1.0;
  gl_ClipDistance[0] = position.x + 0.5;
  gl_ClipDistance[1] = 0.75 - position.y;
  if (position.w > 0.5)
    return;
  block.pair.weight *= 2.0;
}
