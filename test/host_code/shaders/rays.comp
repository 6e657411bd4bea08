#version 460
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) uniform accelerationStructureEXT others[2];

void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(0), 0.0, vec3(1), 1.0);
  rayQueryInitializeEXT(query, others[1], 0, 0xff, vec3(0), 0.0, vec3(1), 1.0);
}
