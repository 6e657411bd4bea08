/* Prints the WGSL of a module:  translate-c MODULE [FLAGS...] */
#include <stdio.h>
#include <stdlib.h>
#include <weave/weave.h>

/* NULL on failure. */
static void* read_file(const char* path, size_t* size) {
  FILE* file = fopen(path, "rb");
  if (!file)
    return NULL;
  const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  void* bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
  if (bytes)
    *size = fread(bytes, 1, (size_t)length, file);
  fclose(file);
  return bytes;
}

/* Prints and destroys the result, and says whether it was ok. */
static int finish(weave_result* result) {
  const int ok = weave_result_ok(result);
  fputs(weave_result_part(result, WEAVE_PART_MESSAGES, NULL), stderr);
  fputs(weave_result_part(result, WEAVE_PART_OUTPUT, NULL), stdout);
  weave_result_destroy(result);
  return ok;
}

int main(int argc, char** argv) {
  size_t size = 0;
  void* bytes = argc > 1 ? read_file(argv[1], &size) : NULL;
  if (!bytes) {
    fputs("usage: translate-c MODULE [FLAGS...]\n", stderr);
    return 2;
  }
  weave_translator* translator = weave_translator_create();
  const int ok = finish(weave_register_flags(translator, (const char* const*)argv + 2, (size_t)argc - 2)) &&
                 finish(weave_run(translator, bytes, size, WEAVE_FORMAT_WGSL, 0, argv[1], NULL));
  weave_translator_destroy(translator);
  free(bytes);
  return ok ? 0 : 1;
}
