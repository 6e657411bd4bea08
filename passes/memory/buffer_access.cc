#include "passes/memory/buffer_access.h"

#include "ir/constants.h"
#include "ir/types.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace weave::passes {

using namespace ir;
using namespace target;
using Kind = BufferType::Kind;

namespace {

constexpr uint64_t kAnyIndex = uint64_t{1} << 32;

/// The vector of a float of 8 or 16 bits that fills a word.
Id wordOfFloats(Module& module, Id type) { return vectorType(module, type, 32 / bitWidth(module, type)); }

/// A bool, or a scalar of 8 or 16 bits, from the low bits of a word.
Id fromLowBits(Builder& b, Id type, Id bits) {
  Module& module = b.module;
  if (isBool(module, type))
    return b.compare(Op::OpINotEqual, b.binary(Op::OpBitwiseAnd, bits, b.u32(0xff)), b.u32(0));
  if (isFloat(module, type))
    return b.extract(b.bitcast(wordOfFloats(module, type), bits), {0});
  return b.emit(isSigned(module, type) ? Op::OpSConvert : Op::OpUConvert, type, {bits});
}

/// The reverse, with zeros above.
Id toLowBits(Builder& b, Id value) {
  Module& module = b.module;
  const Id type = module.typeOf(value);
  if (const std::optional<uint64_t> bits = constantValue(module, value))
    return b.u32(*bits);
  if (isBool(module, type))
    return b.select(value, b.u32(1), b.u32(0));
  if (isFloat(module, type)) {
    llvm::SmallVector<Id, 4> parts(32 / bitWidth(module, type), constant(module, type, 0));
    parts.front() = value;
    return b.bitcast(intType(module), b.construct(wordOfFloats(module, type), parts));
  }
  return b.emit(Op::OpUConvert, intType(module), {value});
}

} // namespace

bool BufferAccess::Offset::isMultipleOf(uint32_t size) const {
  return offset % size == 0 && std::ranges::all_of(terms, [&](const Term& term) { return term.stride % size == 0; });
}

BufferAccess::Address BufferAccess::Address::as(const BufferType& other, uint32_t skip) const {
  Address address = *this;
  address.laidOut = &other;
  address.at.offset += skip;
  return address;
}

llvm::Error BufferAccess::rewrite(Inst& user, const BufferView& view, Words indices) {
  if (indices.size() < view.bindingIndices)
    return error(user, "an array of buffers cannot be read or written as a whole");
  Address address{&view, {indices.begin(), indices.begin() + view.bindingIndices}, view.declared, {}};
  for (const Id index : indices.drop_front(view.bindingIndices))
    step(address, index);
  computed_.clear();
  if (user.is(Op::OpArrayLength))
    return rewriteLength(user, address);
  if (isAtomic(user.op))
    return rewriteAtomic(user, address);
  Builder b(module_, user);
  const bool isImmediate = storageClass(module_, module_.typeOf(view.variable)) == spv::StorageClass::PushConstant;
  if (isImmediate && user.is(Op::OpStore))
    return error(user, "push constants cannot be written");
  if (!isImmediate && isStoredAsItself(address)) {
    user.set(0, pointerTo(b, locate(b, address)));
    return llvm::Error::success();
  }
  if (user.is(Op::OpLoad))
    values_.replace(user, load(b, address));
  else
    store(b, address, user[1]);
  llvm::Error failure = values_.checkGrowth(user);
  if (user.is(Op::OpStore))
    module_.erase(user);
  return failure;
}

void BufferAccess::step(Address& address, Id index) const {
  const BufferType& laidOut = *address.laidOut;
  const std::optional<uint64_t> fixed = constantValue(module_, index);
  ++address.depth;
  if (laidOut.is(Kind::Struct)) {
    const Field& field = laidOut.fields[fixed.value_or(0)];
    address.at.offset += field.offset;
    address.laidOut = field.laidOut;
    return;
  }
  // An index out of range is undefined. Like WGSL, stay inside.
  const uint64_t count = laidOut.isUnbounded() ? kAnyIndex : std::max(laidOut.count, 1U);
  if (fixed)
    address.at.offset +=
        std::min({*fixed, count - 1, uint64_t{INT32_MAX} / std::max(laidOut.stride, 1U)}) * laidOut.stride;
  else if (count > 1 && laidOut.extent != 0)
    address.at.terms.push_back({index, laidOut.stride, count});
  address.laidOut = laidOut.element;
}

llvm::SmallVector<Id, 4> BufferAccess::captures(const Address& address) {
  llvm::SmallVector<Id, 4> captured(address.binding.begin(), address.binding.end());
  for (const Term& term : address.at.terms)
    captured.push_back(term.index);
  return captured;
}

BufferAccess::Address BufferAccess::partOf(Address address, Words captured, Id index) {
  // Each part is looked up from the top of the buffer, and gets an access chain of about that length.
  values_.spendPart(address.depth);
  const Id* next = captured.begin();
  for (Id& binding : address.binding)
    binding = *next++;
  for (Term& term : address.at.terms)
    term.index = *next++;
  step(address, index);
  return address;
}

/// An operation on u32, made once for each access.
Id BufferAccess::arithmetic(Builder& b, Op op, Id left, Id right) {
  Id& result = computed_[{b.block().id, op, left, right}];
  if (!result)
    result = right ? b.emit(op, intType(module_), {left, right}) : b.emit(op, intType(module_), {left});
  return result;
}

/// `offset` as a u32, in multiples of `unit`, which divides every stride.
Id BufferAccess::sum(Builder& b, const Offset& offset, uint32_t unit) {
  Id total = 0;
  for (const Term& term : offset.terms) {
    Id value = term.index;
    if (const Id type = module_.typeOf(value); bitWidth(module_, type) != 32)
      value = arithmetic(b, Op::OpSConvert, value);
    else if (isSigned(module_, type))
      value = arithmetic(b, Op::OpBitcast, value);
    if (term.stride != unit)
      value = arithmetic(b, Op::OpIMul, value, b.u32(term.stride / unit));
    total = total ? arithmetic(b, Op::OpIAdd, total, value) : value;
  }
  const uint32_t fixed = offset.offset / unit;
  if (!total)
    return b.u32(fixed);
  return fixed ? arithmetic(b, Op::OpIAdd, total, b.u32(fixed)) : total;
}

/// Steps into the part that holds the byte at `place.rest`. Without a builder it only looks, and leaves the path alone.
bool BufferAccess::descend(Builder* b, StoredPart& place) {
  const BufferType& laidOut = *place.laidOut;
  if (!laidOut.is(Kind::Struct))
    return laidOut.element && descendSequence(b, place);
  const auto field = std::ranges::upper_bound(laidOut.fields, place.rest.offset, {}, &Field::offset) - 1;
  if (b)
    place.path.indices.push_back(b->u32(field - laidOut.fields.begin()));
  place.rest.offset -= field->offset;
  place.laidOut = field->laidOut;
  return true;
}

bool BufferAccess::descendSequence(Builder* b, StoredPart& place) {
  const uint32_t stride = place.laidOut->stride;
  Offset whole{place.rest.offset - place.rest.offset % stride, {}};
  Offset within{place.rest.offset % stride, {}};
  uint64_t reach = within.offset;
  uint32_t unit = stride;
  for (const Term& term : place.rest.terms) {
    if (term.stride % stride == 0) {
      whole.terms.push_back(term);
      continue;
    }
    within.terms.push_back(term);
    reach += std::min<uint64_t>((term.count - 1) * term.stride, stride);
    unit = std::gcd(unit, term.stride);
  }
  if (reach < stride) {
    const bool isOneIndex = whole.offset == 0 && whole.terms.size() == 1 && whole.terms[0].stride == stride;
    if (b)
      place.path.indices.push_back(isOneIndex ? whole.terms[0].index : sum(*b, whole, stride));
  } else if (b) {
    // The declared elements do not line up with the stored ones, so divide at run time.
    const Id position = sum(*b, place.rest, unit);
    const Id perElement = b->u32(stride / unit);
    place.path.indices.push_back(arithmetic(*b, Op::OpUDiv, position, perElement));
    within = {place.rest.offset % unit, {{arithmetic(*b, Op::OpUMod, position, perElement), unit, stride / unit}}};
  } else {
    return false;
  }
  if (b && place.laidOut->isSpread && !constantValue(module_, place.path.indices.back()))
    place.choice = place.laidOut;
  place.rest = std::move(within);
  place.laidOut = place.laidOut->element;
  return true;
}

bool BufferAccess::isStoredAsItself(const Address& address) {
  StoredPart place{{}, address.view->stored, address.at};
  while (place.laidOut != address.laidOut)
    if (!descend(nullptr, place))
      return false;
  return place.rest.isZero();
}

/// The part that `address` is stored as, if it is stored as itself, and else the scalar in which it starts.
BufferAccess::StoredPart BufferAccess::locate(Builder& b, const Address& address) {
  StoredPart place{
      {address.view->variable, {address.binding.begin(), address.binding.end()}}, address.view->stored, address.at};
  while (place.laidOut != address.laidOut && descend(&b, place)) {
  }
  return place;
}

Id BufferAccess::pointerTo(Builder& b, const StoredPart& place) {
  return b.accessChain(place.path.variable, place.path.indices);
}

Id BufferAccess::read(Builder& b, StoredPart place) {
  if (!place.choice)
    return b.load(pointerTo(b, place));
  const Id wanted = sum(b, {0, {{place.path.indices.back(), 1, kAnyIndex}}}, 1);
  Id chosen = 0;
  for (uint32_t index = 0; index < place.choice->count && values_.spendPart(); ++index) {
    place.path.indices.back() = b.u32(index);
    const Id word = b.load(pointerTo(b, place));
    chosen = chosen ? b.select(b.compare(Op::OpIEqual, wanted, b.u32(index)), word, chosen) : word;
  }
  return chosen ? chosen : nullConstant(module_, typeOf(*place.laidOut));
}

/// The u32 or vec2<u32> that `address` fills exactly, if it is a 64-bit scalar or a vector of packed scalars.
const BufferType* BufferAccess::wordsFor(const Address& address) {
  const BufferType& laidOut = *address.laidOut;
  const bool isPacked = laidOut.is(Kind::Vector) && laidOut.stride < 4 && laidOut.stride == laidOut.element->extent &&
                        (isInt(module_, laidOut.type) || (isFloat(module_, laidOut.type) && packsHalves_)) &&
                        address.at.isMultipleOf(4);
  if (laidOut.extent == 8 && (isPacked || laidOut.is(Kind::Scalar)))
    return &bufferTypes_.vector(bufferTypes_.word(), 2);
  return laidOut.extent == 4 && isPacked ? &bufferTypes_.word() : nullptr;
}

Id BufferAccess::load(Builder& b, const Address& address) {
  const BufferType& laidOut = *address.laidOut;
  if (isStoredAsItself(address))
    return read(b, locate(b, address));
  if (laidOut.transposed)
    return b.emit(Op::OpTranspose, laidOut.type, {load(b, address.as(*laidOut.transposed))});
  if (const BufferType* words = wordsFor(address))
    return b.bitcast(laidOut.type, load(b, address.as(*words)));
  if (laidOut.is(Kind::Scalar))
    return loadScalar(b, address);
  if (laidOut.extent == 0)
    return nullConstant(module_, laidOut.type);
  return values_.build(b, typeOf(laidOut), captures(address), [&](Builder& at, Words captured, Id index) {
    return load(at, partOf(address, captured, index));
  });
}

void BufferAccess::store(Builder& b, const Address& address, Id value) {
  const BufferType& laidOut = *address.laidOut;
  if (isStoredAsItself(address))
    b.store(pointerTo(b, locate(b, address)), value);
  else if (laidOut.transposed)
    store(b, address.as(*laidOut.transposed), b.emit(Op::OpTranspose, typeOf(*laidOut.transposed), {value}));
  else if (const BufferType* words = wordsFor(address))
    store(b, address.as(*words), b.bitcast(typeOf(*words), value));
  else if (laidOut.is(Kind::Scalar))
    storeScalar(b, address, value);
  else if (laidOut.extent != 0)
    values_.takeApart(b, value, captures(address), [&](Builder& at, Words captured, Id index, Id part) {
      store(at, partOf(address, captured, index), part);
    });
}

/// The id of the shift that reaches `withinWord`, or 0 for the lowest bits, which need none.
Id BufferAccess::bitPosition(Builder& b, Offset withinWord) {
  if (withinWord.isZero())
    return 0;
  withinWord.offset *= 8;
  for (Term& term : withinWord.terms)
    term.stride *= 8;
  return sum(b, withinWord, 1);
}

Id BufferAccess::loadScalar(Builder& b, const Address& address) {
  const StoredPart place = locate(b, address);
  const Id stored = read(b, place);
  if (address.laidOut->extent == place.laidOut->extent)
    return b.bitcast(typeOf(*address.laidOut), stored);
  const Id shift = bitPosition(b, place.rest);
  return fromLowBits(b, address.laidOut->type, shift ? b.binary(Op::OpShiftRightLogical, stored, shift) : stored);
}

void BufferAccess::storeScalar(Builder& b, const Address& address, Id value) {
  const StoredPart place = locate(b, address);
  const Id pointer = pointerTo(b, place);
  if (address.laidOut->extent == place.laidOut->extent)
    return b.store(pointer, castBits(b, typeOf(*place.laidOut), value));
  const Offset exact = withAddendsApart(address.at);
  const bool isFixed = Offset{0, exact.terms}.isMultipleOf(4);
  const uint32_t ones = (1U << 8 * address.laidOut->extent) - 1;
  const Id bits = toLowBits(b, value);
  if (!isFixed) {
    const Id shift = bitPosition(b, place.rest);
    const Id shifted = shift ? b.binary(Op::OpShiftLeftLogical, bits, shift) : bits;
    const Id mask = shift ? b.binary(Op::OpShiftLeftLogical, b.u32(ones), shift) : b.u32(ones);
    return narrow_.add(b, pointer, shifted, mask, {});
  }
  std::vector<uint64_t> word(address.binding.begin(), address.binding.end());
  for (const Term& term : exact.terms)
    word.insert(word.end(), {term.index, term.stride});
  word.push_back(exact.offset / 4);
  const uint32_t shift = 8 * (exact.offset % 4);
  const std::optional<uint64_t> known = constantValue(module_, bits);
  Id shifted = known ? b.u32(static_cast<uint32_t>(*known << shift)) : bits;
  if (shift && !known)
    shifted = b.binary(Op::OpShiftLeftLogical, bits, b.u32(shift));
  narrow_.add(b, pointer, shifted, b.u32(ones << shift), std::move(word));
}

/// Takes each index of the form `x * a + b` apart, which shows that `4 * i + 1` is always the second byte of a word. If
/// the index wraps, the result is off by whole words, and by the same for all bytes of a word.
BufferAccess::Offset BufferAccess::withAddendsApart(Offset offset) const {
  constexpr int kMaxSteps = 8;
  for (Term& term : offset.terms)
    for (int steps = 0; steps < kMaxSteps && bitWidth(module_, module_.typeOf(term.index)) == 32; ++steps) {
      const Inst& def = module_.def(term.index);
      if (!def.is(Op::OpIAdd) && !def.is(Op::OpIMul) && !def.is(Op::OpShiftLeftLogical))
        break;
      const uint32_t side = def.is(Op::OpShiftLeftLogical) || constantValue(module_, def[1]) ? 1 : 0;
      const std::optional<uint64_t> known = constantValue(module_, def[side]);
      if (!known)
        break;
      const auto number = static_cast<uint32_t>(*known);
      if (def.is(Op::OpIAdd))
        offset.offset += uint64_t{number} * term.stride;
      else
        term.stride *= def.is(Op::OpIMul) ? number : 1U << number % 32;
      term.index = def[1 - side];
    }
  return offset;
}

llvm::Error BufferAccess::rewriteLength(Inst& user, Address address) {
  const std::vector<Field>& declared = address.laidOut->fields;
  const BufferType& stored = *address.view->stored;
  if (user[1] >= declared.size() || !declared[user[1]].laidOut->is(Kind::Array) ||
      !declared[user[1]].laidOut->isUnbounded() || !stored.is(Kind::Struct))
    return error(user, "OpArrayLength needs a runtime array at the end of a buffer");
  Builder b(module_, user);
  step(address, b.u32(user[1]));
  const Field& tail = stored.fields.back();
  const Id buffer = b.accessChain(address.view->variable, address.binding);
  const std::array<uint32_t, 2> operands{buffer, static_cast<uint32_t>(stored.fields.size() - 1)};
  if (tail.offset == address.at.offset && tail.laidOut->stride == address.laidOut->stride) {
    module_.setOperands(user, operands);
    return llvm::Error::success();
  }
  const uint32_t skipped = address.at.offset - tail.offset;
  const uint32_t unit = std::gcd(std::gcd(tail.laidOut->stride, address.laidOut->stride), skipped);
  const Id length = b.emit(Op::OpArrayLength, intType(module_), operands);
  Id size = sum(b, {0, {{length, tail.laidOut->stride, kAnyIndex}}}, unit);
  if (skipped) {
    const Id start = b.u32(skipped / unit);
    size = b.binary(Op::OpISub, b.glsl(GLSLstd450UMax, intType(module_), {size, start}), start);
  }
  if (address.laidOut->stride != unit)
    size = b.binary(Op::OpUDiv, size, b.u32(address.laidOut->stride / unit));
  values_.replace(user, bitWidth(module_, user.type) == 32 ? b.bitcast(user.type, size)
                                                           : b.emit(Op::OpUConvert, user.type, {size}));
  return llvm::Error::success();
}

llvm::Error BufferAccess::rewriteAtomic(Inst& user, const Address& address) {
  Builder b(module_, user);
  const StoredPart place = locate(b, address);
  if (place.choice || !address.laidOut->is(Kind::Scalar) || place.laidOut->extent != address.laidOut->extent)
    return unsupportedAtomic(module_, user);
  if (place.laidOut == address.laidOut)
    user.set(0, pointerTo(b, place));
  else
    mover_.move(user, place.path);
  return llvm::Error::success();
}

} // namespace weave::passes
