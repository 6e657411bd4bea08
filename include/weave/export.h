/* WEAVE_API marks what the shared library exports. Define WEAVE_STATIC to link the library's objects themselves. */
#ifndef WEAVE_EXPORT_H
#define WEAVE_EXPORT_H

#if defined(WEAVE_STATIC)
#define WEAVE_API
#elif !defined(_WIN32)
#define WEAVE_API __attribute__((visibility("default")))
#elif defined(WEAVE_BUILDING_LIBRARY)
#define WEAVE_API __declspec(dllexport)
#else
#define WEAVE_API __declspec(dllimport)
#endif

#endif
