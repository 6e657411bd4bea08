// Stores only what was there already.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint value; } data;

void main() { data.value |= 0; }
