#version 450
// Every fragment prints once, but those that were discarded. Derivatives make helper invocations run too.
#extension GL_EXT_debug_printf : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_abort : require
layout(location = 0) out vec4 color;

void main() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  if (pixel.x == 1)
    demote;
  float slope = dFdx(gl_FragCoord.x);
  if (pixel.x == 2)
    discard;
  debugPrintfEXT("%v2u has slope %g", pixel, slope);
  color = vec4(1);
  if (pixel.y == 3)
    abortEXT("row %u", pixel.y);
  if (pixel.y == 4)
    abortEXT("row four");
}
