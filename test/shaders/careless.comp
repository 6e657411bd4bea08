// Indexes out of bounds whatever its input is.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint key; uint result; uint table[4]; uint behind[4]; } data;

void main() { data.result = data.table[4 + data.key % 4] + 1000; }
