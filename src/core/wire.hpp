#pragma once

#include <gmpxx.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "src/core/task.hpp"

// The form of messages between ranks. All ranks run one build and nothing in this form is stored,
// so it is free to change.

namespace cereal {

template <class Archive>
void save(Archive& archive, const mpz_class& value) {
  archive(value.get_str(32));
}

template <class Archive>
void load(Archive& archive, mpz_class& value) {
  std::string digits;
  archive(digits);
  value.set_str(digits, 32);
}

}  // namespace cereal

namespace mohs {

template <class Value>
Bytes encode(const Value& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

template <class Value>
Value decode(const Bytes& bytes) {
  std::istringstream stream(bytes);
  Value value;
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace mohs
