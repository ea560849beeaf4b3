#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "mohs/core/errors.hpp"

namespace mohs::test {

/// Succeeds if `action` throws an InputError whose message is one line, starts with `start` and
/// contains `cause`.
template <typename Action>
testing::AssertionResult refuses(Action action, std::string_view start, std::string_view cause) {
  try {
    action();
  } catch (const InputError& error) {
    const std::string message = error.what();
    if (message.starts_with(start) && message.find(cause) != std::string::npos &&
        message.find('\n') == std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the message was: " << message;
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace mohs::test
