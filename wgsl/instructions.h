/// The families of instructions. Each function prints `inst` as one expression of the result's type, or as a call if it
/// has no result; the caller adds `let x =` and `;`. It returns false, having printed nothing, if it does not know
/// `inst`.
#pragma once

#include "wgsl/printer.h"

namespace weave::wgsl {

/// Picks the family, and reports an instruction that none knows.
void printInstruction(Printer& p, const Inst& inst);

/// OpTranspose; OpConvertFToU to OpFwidthCoarse; whatever no other family is asked for.
bool printOperator(Printer& p, const Inst& inst);
/// An OpExtInst of GLSL.std.450.
bool printGlsl(Printer& p, const Inst& inst);
/// OpGroupNonUniformElect to OpGroupNonUniformQuadSwap.
bool printSubgroup(Printer& p, const Inst& inst);
/// OpImageSampleImplicitLod to OpImageQuerySamples, and atomics on an OpImageTexelPointer. Instructions that give a
/// handle or a pointer (OpSampledImage, OpImage, OpImageTexelPointer) are never printed: their users look through them.
bool printImage(Printer& p, const Inst& inst);
/// The instructions of SPV_KHR_ray_query that `lowerRayQueries` leaves.
bool printRayQuery(Printer& p, const Inst& inst);
/// Atomics on memory, except compare-exchange.
bool printAtomic(Printer& p, const Inst& inst);

// These print whole statements, each on a line that they start.

/// Sets the variable that is named after `inst`.
void printCompareExchange(Printer& p, const Inst& inst);
void printBarrier(Printer& p, const Inst& inst);

/// Prints the `.member`, `.x` or `[i]` that an insertion or an extraction names, for a composite of `type`.
void printPath(Printer& p, Id type, ir::Words indices);
void printIndex(Printer& p, Id type, Id index);

} // namespace weave::wgsl
