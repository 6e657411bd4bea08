# Makes weave_llvm of the few sources of LLVM Support that we call, from WEAVE_LLVM_SOURCE. LLVM's own build would probe
# the target for minutes, so its configuration headers are filled in here, for the systems that scripts/package serves.
block()
  set(LLVM_VERSION_MAJOR 19)
  set(LLVM_VERSION_MINOR 1)
  set(LLVM_VERSION_PATCH 0)
  set(PACKAGE_VERSION 19.1)
  set(features HAVE_ERRNO_H HAVE_FCNTL_H HAVE_SYS_STAT_H HAVE_SYS_TYPES_H LLVM_HAS_ATOMICS LLVM_UNREACHABLE_OPTIMIZE)
  set(names
      APFloat APInt Allocator ConvertUTF ConvertUTFWrapper DJB Error ErrorHandling IntEqClasses JSON MemAlloc
      NativeFormatting SmallPtrSet SmallVector StringExtras StringMap StringRef Twine Unicode UnicodeCaseFold
      raw_ostream xxhash Path FormatVariadic ABIBreak)
  if(NOT WEAVE_WASM)
    list(APPEND features LLVM_ENABLE_THREADS)
    list(APPEND names Chrono Errno MD5 Process Program StringSaver)
  endif()
  if(WIN32)
    list(APPEND features HAVE_DECL_STRERROR_S)
  elseif(WEAVE_WASM)
    list(APPEND features LLVM_ON_UNIX HAVE_UNISTD_H)
    file(CONFIGURE OUTPUT llvm/include/machine/endian.h CONTENT "#include <endian.h>\n")
  else()
    list(APPEND features LLVM_ON_UNIX HAVE_FUTIMENS HAVE_GETPAGESIZE HAVE_ISATTY HAVE_POSIX_SPAWN HAVE_PREAD HAVE_PTHREAD_H
         HAVE_SIGNAL_H HAVE_STRERROR_R HAVE_SYSCONF HAVE_SYS_MMAN_H HAVE_SYS_PARAM_H HAVE_SYS_RESOURCE_H HAVE_SYS_TIME_H
         HAVE_UNISTD_H)
  endif()
  foreach(feature IN LISTS features)
    set(${feature} 1)
  endforeach()
  foreach(header abi-breaking config llvm-config)
    configure_file(${WEAVE_LLVM_SOURCE}/include/llvm/Config/${header}.h.cmake llvm/include/llvm/Config/${header}.h)
  endforeach()

  list(TRANSFORM names REPLACE .+ ${WEAVE_LLVM_SOURCE}/lib/Support/\\0.cpp)
  if(WEAVE_WASM)
    # Of Path.cpp we want the parsing of paths. The half that calls the system is an empty file beside a copy.
    configure_file(${WEAVE_LLVM_SOURCE}/lib/Support/Path.cpp llvm/Path.cpp COPYONLY)
    file(CONFIGURE OUTPUT llvm/Unix/Path.inc CONTENT "")
    list(TRANSFORM names REPLACE .*/Path.cpp ${PROJECT_BINARY_DIR}/llvm/Path.cpp)
  endif()
  add_library(weave_llvm STATIC ${names} ${CMAKE_CURRENT_LIST_DIR}/llvm_hooks.cc)
  target_include_directories(weave_llvm SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/llvm/include ${WEAVE_LLVM_SOURCE}/include)
  target_compile_options(weave_llvm PRIVATE -w)
  if(WIN32)
    target_link_libraries(weave_llvm PUBLIC advapi32 ntdll ole32 psapi shell32 uuid ws2_32)
  endif()
endblock()
